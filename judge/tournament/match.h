/* Results of matches: all that standings, ratings and pairing know. Entrants are numbered from 0. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ENTRANT_LIMIT = 1000
};

#define BYE UINT32_MAX /* in place of a second entrant */

/* A bye is a match against BYE, with the points that it gives. */
struct match {
    uint32_t entrant[2];
    double points;       /* the first entrant's: 1, 0.5 or 0, as duel_points gives; the second has the rest */
    uint8_t forfeits[2]; /* games that each forfeited */
    bool repeat;         /* the same games as an earlier match: it counts for points, and not for ratings */
};

static inline double match_points(const struct match *match, int side)
{
    return side ? 1 - match->points : match->points;
}
