/* Which file starts a program, in a language that has an `entry`. */
#pragma once

#include "judge/language/sources.h"

/* NULL if that is unclear. */
const struct item *entry_find(const struct inventory *files, const struct language *language);

/* As sources_choose: the file to start, and then those that it imports. `start` may be NULL. */
bool entry_choose(const struct inventory *files, const struct language *language, const struct item *start,
                  struct string_list *sources, struct result *result);

/* Says that `entry` was started, although `rival` could have been meant. */
void entry_warn_of_rival(const struct item *entry, const struct item *rival, struct result *result);
