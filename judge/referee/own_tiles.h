/*
 * A running audit of an adversary that draws its own tiles, as it must over the arena protocol. It bets on
 * each kind of tile at its true odds (validator/audit/evidence.h): over all draws, over those on a crowded
 * board, and over those where that tile would end the game and another would not. However long an honest
 * adversary plays, the probability that it is accused is at most AUDIT_THRESHOLD.
 */
#pragma once

#include "validator/engine/position.h"
#include "validator/support/strbuf.h"

/* Zeroed when empty. */
struct own_tiles {
    struct own_tile_count *counts;
    uint64_t draws, next_check;
};

/* Whether an adversary that is told no tile has to draw one under these rules. */
static inline bool own_tiles_apply(const struct rules *rules)
{
    return rules->spec.chooser == CHOOSER_ADVERSARY_CELL;
}

/*
 * Counts a legal tile, before it is placed. False if the tiles so far cannot be luck,
 * with a clause that says why added to `finding`; or if memory ran out, which sets finding->failed.
 */
bool own_tiles_add(struct own_tiles *own, const struct rules *rules, const struct position *position,
                   int tile, struct strbuf *finding);
void own_tiles_free(struct own_tiles *own);
