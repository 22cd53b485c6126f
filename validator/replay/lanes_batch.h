/* What lanes.c shares with lanes_avx512.c. */
#pragma once

#include "validator/replay/lanes.h"

enum {
    LANES = 4,
    WIDE_LANES = 8, /* with AVX-512 */
    WALK_ROW = 64
};

struct lanes {
    struct replay_options options;
    uint8_t landing[DIRECTIONS][BOARD_CELLS]; /* 0xFF for the cells where a tile may land if they are empty */
    uint64_t has_neighbor[DIRECTIONS];        /* the cells with a neighbour that way, once for each lane */
    uint64_t never;                           /* the tiles that cannot come in supply state 0 */
    uint32_t dead;                            /* the supply state after a tile that could not come */
    uint16_t walk[][WALK_ROW];                /* [state][tile]: the next supply state */
};

struct lane {
    struct lane_game *game; /* NULL when idle */
    size_t at, end;         /* in the turns */
    struct board board;
    uint64_t rewards;
    uint32_t supply_state;
    bool wrong, had_bonus;
};

struct batch {
    const struct lanes *lanes;
    const struct turn *turns;
    struct turn_context *contexts;
    struct lane lane[WIDE_LANES];
};

/* The cells beside any of these, for four boards of 16 bits. */
static inline uint64_t lanes_beside(const struct lanes *lanes, uint64_t cells)
{
    const int columns = lanes->options.rules->spec.columns;
    return (cells & lanes->has_neighbor[UP]) >> columns | (cells & lanes->has_neighbor[DOWN]) << columns |
           (cells & lanes->has_neighbor[LEFT]) >> 1 | (cells & lanes->has_neighbor[RIGHT]) << 1;
}

/* Plays so many turns in each of WIDE_LANES lanes. */
void lanes_advance_wide(struct batch *batch, size_t steps, bool audited);
