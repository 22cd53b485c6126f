/* What wasi-libc lacks. The page has no folders and no pipes, so these fail. Every file includes it first. */
#pragma once

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define realpath(path, resolved) (errno = ENOSYS, (char *)NULL)
#define tmpfile() (errno = ENOSYS, (FILE *)NULL)
#define getpid() 1
