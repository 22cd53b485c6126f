/* Who meets whom in a round. A round has (entrants + 1) / 2 pairs; with an odd count, one is against BYE. */
#pragma once

#include "judge/tournament/match.h"

enum pairing_system {
    PAIRING_ROUND_ROBIN,
    PAIRING_SWISS,
};

extern const char *const pairing_system_names[]; /* ends with NULL */

struct pair {
    uint32_t entrant[2]; /* the lower number first, so BYE is second */
};

static inline size_t pairing_pairs(size_t entrants)
{
    return (entrants + 1) / 2;
}

/* The rounds in which everyone meets everyone once. */
static inline size_t pairing_all_rounds(size_t entrants)
{
    return entrants < 2 ? 0 : entrants - 1 + entrants % 2;
}

/* Round `round`, from 0, of a round robin. */
void pairing_round_robin(size_t entrants, size_t round, struct pair *pairs);

/*
 * The usual length of a Swiss: two rounds more than a knock-out would take, and no more than a round robin.
 */
size_t pairing_swiss_rounds(size_t entrants);

/*
 * The next round of a Swiss, after these matches. Neighbours in the standings meet, with lots drawn from the
 * seed among those who share a rank. Nobody meets an opponent twice where a bounded search can avoid it. The
 * bye goes to the lowest of those who have had the fewest. False if memory ran out.
 */
bool pairing_swiss(size_t entrants, const struct match *matches, size_t count, uint64_t seed,
                   struct pair *pairs);
