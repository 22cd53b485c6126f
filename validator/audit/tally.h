/* Counts of what was drawn, and in what situation. Sums of whole numbers, so the order of games does not
 * matter. */
#pragma once

#include "validator/replay/replay.h"

enum {
    QUARTERS = 4,
    /* A placement's situation: the slide before it, whether its tile is above the least, and the quarter of
     * the free cells that the placement before it fell in. */
    SITUATIONS = (DIRECTIONS + 1) * 2 * QUARTERS,
};

static inline int situation_slide(int situation)
{
    return situation / (2 * QUARTERS);
}

static inline int situation_has_larger_tile(int situation)
{
    return situation / QUARTERS % 2;
}

static inline int situation_last_quarter(int situation)
{
    return situation % QUARTERS;
}

/* `free` is the number of landing cells, less one. A rank is a cell's place among them. */
struct cell_tally {
    uint32_t rank[SITUATIONS][BOARD_CELLS][BOARD_CELLS]; /* [situation][free][rank] */
    uint32_t cell[BOARD_CELLS][BOARD_CELLS];             /* [free][cell] */
    uint32_t landing[1 << BOARD_CELLS];                  /* by the set of landing cells */
};

struct tally {
    const struct rules *rules;
    int kind_bits, history_bits;
    uint8_t quarter[BOARD_CELLS][BOARD_CELLS]; /* [free][rank] */
    size_t counters;                           /* from `opening` to the end of `tiles` */

    struct cell_tally opening, later;
    uint32_t helped[BOARD_CELLS][2 * BOARD_CELLS][2]; /* [free][helpful cells][whether it took one] */
    uint32_t bonus[2];                                /* where one was allowed: [whether it came] */
    uint32_t bonus_tile[BOARD_CELLS][BOARD_CELLS];    /* [the largest allowed][the tile] */
    uint32_t opening_tiles[SUPPLY_STATE_LIMIT][KIND_LIMIT];
    /* [supply state << history_bits | history]: a history is the last few kinds drawn, the newest lowest. */
    uint32_t tiles[];
};

static inline int tally_kind_bits(const struct rules *rules)
{
    return rules->kinds <= 2 ? 1 : rules->kinds <= 4 ? 2 : 3;
}

/* Of a valid game: one in each turn, unless it is unfinished and ends with a slide. */
static inline uint32_t tally_placements(const struct log_game *game)
{
    return game->turn_count - (game->turn_count && game->turns[game->turn_count - 1].cell == NO_CELL);
}

/* Free it with free(). NULL if memory ran out. */
struct tally *tally_new(const struct rules *rules);

/* Counts a valid game. */
void tally_game(struct tally *tally, const struct log_game *game, const struct sight *sights);

void tally_merge(struct tally *tally, const struct tally *other);
