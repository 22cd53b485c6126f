/* Finds what is shipped beside the program: its helper programs and the problems. */
#pragma once

#include "validator/support/error.h"

/* The path of a helper program such as "tilejudge-grade". The caller frees it. */
char *locate_helper(const char *name, struct error *error);

/* The page that `make web` builds, or NULL if it was not built. The caller frees it. */
char *locate_offline_page(void);

/* The folder of shipped problems. The caller frees it. */
char *locate_problems(struct error *error);
