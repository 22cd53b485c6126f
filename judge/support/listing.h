/* The names in a folder. */
#pragma once

#include "judge/support/string_list.h"

/*
 * Adds them, sorted, without "." and ".." and those that `skip` accepts, which may be NULL. The path starts
 * at `from`, which may be AT_FDCWD. It stops once there are more than `limit`. On failure errno has the
 * cause.
 */
bool listing_read_some(int from, const char *path, bool (*skip)(const char *name), size_t limit,
                       struct string_list *names);
/* All of them. */
bool listing_read(const char *path, struct string_list *names);

/* Whether it can be read, and has nothing but what `skip` accepts. */
bool listing_is_empty(const char *path, bool (*skip)(const char *name));
