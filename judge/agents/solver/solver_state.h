/* A position of a small game, cut down to what its future depends on, and the moves that lead on from it. */
#pragma once

#include "validator/engine/position.h"

enum {
    SOLVER_CELLS = 6,
    SOLVER_OPENING = 0x80,
    STEP_LIMIT = SOLVER_CELLS * 8 * 4, /* cells, times kinds of tile or bonus faces, times hints */
};

/* It has no padding, so equal states have equal bytes. */
struct solver_state {
    uint8_t cell[SOLVER_CELLS];
    uint8_t hint;
    uint8_t landing; /* as in a position, with SOLVER_OPENING until the opening is complete */
    /* Below, the state of the bag or cycle. From bit 16, in the opening or under a cap on bonus tiles, the
     * tiles placed less BONUS_PERIOD for each bonus tile. */
    uint32_t supply;
};

struct solver_state solver_state_of(const struct rules *rules, const struct position *position);
/* A position with the same future. Its counts of moves, rewards and tiles are not the game's. */
struct position solver_state_position(const struct solver_state *state);

/*
 * Every move leads to a higher rank: twice the sum of the faces, and one more where a tile is due. A slide
 * keeps the sum, and a new tile raises it.
 */
uint64_t solver_state_rank(const struct rules *rules, const struct solver_state *state);

struct step {
    struct solver_state to;
    uint32_t rise;     /* in rank */
    uint32_t gain;     /* in score */
    uint8_t direction; /* NO_SLIDE for a new tile */
    double chance;     /* of a new tile */
};

/* The legal slides in the order URDL, or every new tile with its cell and hint. Returns their number. */
int solver_state_steps(const struct rules *rules, const struct solver_state *state,
                       struct step steps[STEP_LIMIT]);
