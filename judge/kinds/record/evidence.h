/*
 * Finds out whether a program played the games of its log, or brought them along. docs/kinds.md,
 * "Evidence", describes the runs and their cost.
 *
 * Two short trials, with the graded run's seed and with another, show whether the games follow the seed. If
 * they do not, the program must produce more games than it could have known that it would need.
 */
#pragma once

#include "judge/kinds/record/run.h"

/* Zeroed when empty. */
struct trials {
    struct record_seed seed; /* for the graded run */
    struct record_run same_seed, other_seed;
};

void trials_free(struct trials *trials);

/* These are false if they have set a verdict other than AC. */

/* Before the graded run: chooses the seed from the result's, and how to give it. */
bool evidence_prepare(const struct grading *grading, const struct program *program, struct trials *trials,
                      struct result *result);

/* After a graded run that was accepted: sets the result's evidence, or WA. */
bool evidence_judge(const struct grading *grading, const struct program *program, struct trials *trials,
                    const struct record_run *graded, struct result *result);
