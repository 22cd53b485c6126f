/*
 * Finds the theory that explains a log. Fixing one of several bugs explains few games, but lets the games
 * replay further. So this is a beam search: it adds one bug at a time to the theories that got furthest.
 */
#pragma once

#include "validator/diagnose/theory.h"

struct explanation {
    struct theory theory; /* has no bugs if none is proved, or if different ones fit equally well */
    uint64_t games;       /* the faulty ones that it explains */
};

struct explanation search_faults(struct inquiry *inquiry);

/* Adds the bugs that break no rule, but under which these games of the sample are far more likely. */
void search_narrowing(struct inquiry *inquiry, const struct sample *sample, uint64_t games,
                      struct theory *theory);
