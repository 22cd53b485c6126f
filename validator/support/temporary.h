/* Temporary files. */
#pragma once

#include <stdio.h>

/* $TMPDIR, or else /tmp. */
const char *temporary_folder(void);

/* A file there with no name, open to write and read. NULL, with errno, on failure. */
FILE *temporary_file(void);
