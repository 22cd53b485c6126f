/*
 * The referee plays games between seats, many at once, so that each seat is asked in batches. Every game has
 * its own random streams, so a seat that answers by the position alone gets the same games at any width.
 */
#pragma once

#include "judge/referee/seat.h"

struct referee {
    const struct rules *rules;
    uint64_t games;
    size_t width; /* the most games asked about at once, of all seats together; 0 for BATCH_LIMIT */
    /*
     * Whether a seat that fails loses just that game and is started again; its result is then left clean,
     * unless the seat is spent. Otherwise the first failure ends play. A JE always does.
     */
    bool forfeits;
    struct result *result; /* for the judge's own failure */

    /* Game `index`, from 0. Asked for once each, in order. */
    struct fixture (*fixture)(void *context, uint64_t index);
    /* Gets each game once it is over, in the same order. False ends play. */
    bool (*finished)(void *context, const struct live_game *game);
    void *context;
};

/* False if play ended early: a result has the verdict, and the seats can only be finished or freed. */
bool referee_play(const struct referee *referee);
