/* Paths of files, as text. Nothing here looks at the disk. */
#pragma once

#include <limits.h>
#include <stddef.h>

#include "validator/support/error.h"

/* Use as path_join(folder, name).text within one call. */
struct path {
    char text[PATH_MAX];
};

/* From either of these, too long a path comes out empty, and so names nothing. */
struct path path_printf(const char *format, ...) PRINTF_LIKE(1);
struct path path_join(const char *folder, const char *name);

/* What follows the last slash. */
const char *path_name(const char *path);
/* From the name's last dot, or "". */
const char *path_extension(const char *path);
/* Whether it ends with one of `extensions`, case aside. The list ends with NULL. */
bool path_has_extension(const char *path, const char *const *extensions);
/* The length, with its slash, of the deepest folder that both paths lie in. */
size_t path_shared_folder(const char *first, const char *second);
