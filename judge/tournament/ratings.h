/*
 * Elo ratings by maximum likelihood: the model of Bradley and Terry (1952), in which a lead of 400 is odds of
 * ten to one and a draw is half a win. A normal prior keeps the unbeaten finite. Its width is fitted
 * to the field: a Swiss sets winners against winners, and under too wide a prior that stretches the ratings.
 */
#pragma once

#include "judge/tournament/match.h"
#include "validator/statistics/interval.h"

#define RATING_MEAN 1500.0

struct rating {
    double elo;               /* the field's mean is RATING_MEAN */
    struct interval interval; /* 95%, as far below `elo` as above; see rating_errors.h */
};

/*
 * Fills one rating for each entrant, by number. The order of the matches changes no bit. Time grows as the
 * pairs that met, to about a second for a Swiss of ENTRANT_LIMIT. False if memory ran out.
 */
bool ratings_compute(size_t entrants, const struct match *matches, size_t count, struct rating *ratings);
