/* "Did you mean": the valid name nearest to a mistyped one. */
#pragma once

#include "validator/support/error.h"

/* `names` ends with NULL. Returns the index of `name`, or -1. */
int suggest_find(const char *name, const char *const *names);

/* The nearest name, however far; NULL only if there are none. */
const char *suggest_nearest(const char *name, const char *const *names);

/* Sets: unknown WHAT "name"; did you mean "nearest"? If even that one is far off, it lists all names. */
void suggest_error(struct error *error, const char *what, const char *name, const char *const *names);
