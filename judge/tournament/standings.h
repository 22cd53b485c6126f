/*
 * Who is ahead. The order is by points, and then by these, in turn:
 *
 *   1. Buchholz: the opponent's points, summed over matches. In a round robin it never breaks a tie.
 *   2. Head to head: matches won less matches lost against the others who are level so far.
 *   3. Sonneborn-Berger: the opponent's points times the points taken from it, summed over matches.
 *   4. Fewer forfeited games.
 *
 * Entrants who are still level share a rank, and are listed by number.
 */
#pragma once

#include "judge/tournament/match.h"

struct standing {
    uint32_t entrant;
    uint32_t rank; /* from 1 */
    double points;
    uint32_t wins, draws, losses, byes; /* in matches */
    double buchholz, head_to_head, sonneborn_berger;
    uint32_t forfeits;
};

/* Fills one row for each entrant, best first. The order of the matches does not matter. */
void standings_compute(size_t entrants, const struct match *matches, size_t count, struct standing *rows);

/* Of the points that it could have had; 0 with no matches. */
double standing_points_percent(const struct standing *row);
