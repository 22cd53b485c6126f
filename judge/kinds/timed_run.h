/* Runs a program by its problem's kind, as often as the rule of result/timing.h asks. */
#pragma once

#include "judge/build/program.h"

/*
 * The result is that of one whole run, so its scores and its speed belong together. Runs are compared by time
 * alone and all have the same seed, so a repeat is no second chance at a score.
 */
void timed_run(const struct grading *grading, const struct program *program, struct result *result);
