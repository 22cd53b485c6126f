/* Which folder of a submission is the project: the one that it is built and run in. */
#pragma once

#include "judge/submission/inventory.h"

/*
 * Goes down to it, rescanning `files`, and adds a warning for each data file left outside. Only the judge's
 * own failures make it false.
 */
bool top_find(struct inventory *files, const struct languages *languages, struct string_list *warnings,
              struct error *error);
