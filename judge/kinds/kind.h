/* The kinds of problem: one file each, listed in the table in grading.c. */
#pragma once

#include "judge/build/program.h"

struct kind {
    /*
     * Runs the program for grading_games(), and leaves in the result its metrics, summary and games, or the
     * verdict of its failure. The seed is the result's. The rubric is applied afterwards.
     */
    void (*run)(const struct grading *grading, const struct program *program, struct result *result);
    /* Whether "builtin:AGENT" can stand for a submission. NULL if none can. */
    bool (*check_builtin)(const struct problem *problem, const char *agent, struct error *error);
    /* Whether this machine has what `tilejudge prepare` makes for the problem. NULL if it needs nothing. */
    bool (*check_prepared)(const struct problem *problem, struct error *error);
    bool seeded; /* the judge draws something */
};

extern const struct kind kind_record, kind_play, kind_adversary, kind_solve, kind_duel;
