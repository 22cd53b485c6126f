/* Judges a log of games as a problem asks. */
#pragma once

#include "judge/grading_options.h"

/*
 * Validates `result->games`, which took `cpu_seconds` to play (0 if that is not known). Sets the metrics and
 * summary, and WA if a rule is broken, the audit finds unfair tiles or the number of games is wrong. False,
 * with the result as it was, only if the file is no log at all. Unless `summary` is NULL, it gets the totals.
 */
bool log_check(const struct grading *grading, const char *name, double cpu_seconds, struct result *result,
               struct summary *summary, struct error *error);
