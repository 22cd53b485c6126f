/* Finds what is shipped beside the program: its helper programs and the problems. */
#pragma once

#include "validator/support/error.h"

/* The path of a helper program such as "tilejudge-run". The caller frees it. */
char *locate_helper(const char *name, struct error *error);

/* The folder of shipped problems. The caller frees it. */
char *locate_problems(struct error *error);
