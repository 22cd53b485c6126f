/*
 * The risk of a nearly full board, for survival.h.
 *
 * A board's room is its empty cells plus its pairs of neighbours that can merge. With no room the game is
 * over, and the risk is 1. With a room of 1, the risk comes from looking one turn ahead. With more it is 0.
 * Wider limits cost more time, and found fewer chosen logs.
 */
#pragma once

#include "validator/audit/survival.h"

enum {
    ROOMY = 2,
    NARROW_RISK = RISK_SCALE / 6, /* of a room of 1, where the look ahead ends */
    LOOK_AHEAD_GROUP = 32,
};

/* For each kind of tile that may follow the next slide, and each board of a group. */
struct risks {
    uint16_t by_kind[KIND_LIMIT][LOOK_AHEAD_GROUP];
};

/* Plain code: the pairs of neighbours that can merge, and the cells whose tiles can merge with this one. */
int board_count_pairs(const struct rules *rules, const struct board *board);
unsigned board_find_partners(const struct rules *rules, const struct board *board, int tile);

/* The risks of a group of boards that have less room than ROOMY, and on which the player is to slide. */
void look_ahead(const struct rules *rules, const struct board boards[LOOK_AHEAD_GROUP], struct risks *risks);

/* Its vector code. Call it only if rules->vector is set. */
void look_ahead_avx2(const struct rules *rules, const struct board boards[LOOK_AHEAD_GROUP],
                     struct risks *risks);
