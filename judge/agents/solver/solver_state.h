/* A position of a small game, cut down to what its future depends on, and the moves that lead on from it. */
#pragma once

#include "validator/engine/position.h"

enum {
    SPOT_CELLS = 6,
    SPOT_OPENING = 0x80,
    STEP_LIMIT = SPOT_CELLS * 8 * 4, /* cells, times kinds of tile or bonus faces, times hints */
};

/* It has no padding, so equal spots have equal bytes. */
struct spot {
    uint8_t cell[SPOT_CELLS];
    uint8_t hint;
    uint8_t landing; /* as in a position, with SPOT_OPENING until the opening is complete */
    /* Below, the state of the bag or cycle. From bit 16, in the opening or under a cap on bonus tiles, the
     * tiles placed less BONUS_PERIOD for each bonus tile. */
    uint32_t supply;
};

struct spot spot_of(const struct rules *rules, const struct position *position);
/* A position with the same future. Its counts of moves, rewards and tiles are not the game's. */
struct position spot_position(const struct spot *spot);

/*
 * Every move leads to a higher rank: twice the sum of the faces, and one more where a tile is due. A slide
 * keeps the sum, and a new tile raises it.
 */
uint64_t spot_rank(const struct rules *rules, const struct spot *spot);

struct step {
    struct spot to;
    uint32_t rise;     /* in rank */
    uint32_t gain;     /* in score */
    uint8_t direction; /* NO_SLIDE for a new tile */
    double chance;     /* of a new tile */
};

/* The legal slides in the order URDL, or every new tile with its cell and hint. Returns their number. */
int spot_steps(const struct rules *rules, const struct spot *spot, struct step steps[STEP_LIMIT]);
