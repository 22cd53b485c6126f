/*
 * A sign test that may be looked at after every game. It weighs the wins and losses under a beta mixture
 * against a fixed chance of winning; by Ville's inequality that ratio ever reaches 1 / risk with at most that
 * risk (Robbins, "Statistical methods related to the law of the iterated logarithm", 1970).
 */
#pragma once

#include "validator/statistics/interval.h"

struct sequential {
    double risk;                 /* of naming either of two equals as the stronger, however long it runs */
    double margin;               /* a chance of winning this near one half counts as even */
    uint64_t wins, losses, ties; /* of the first */
};

enum sequential_verdict {
    SEQUENTIAL_UNDECIDED,
    SEQUENTIAL_FIRST,
    SEQUENTIAL_SECOND,
    SEQUENTIAL_EVEN,
};

enum sequential_verdict sequential_judge(const struct sequential *test);

/* For the first's chance of winning a game that is no tie, from 0 to 1. It holds at all times at once. */
struct interval sequential_interval(const struct sequential *test);
