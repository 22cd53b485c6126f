/*
 * Counts of what was drawn, and in what situation. Sums of whole numbers, so the order
 * of games does not matter.
 */
#pragma once

#include "validator/audit/survival.h"

enum {
    CACHE_LINE = 64,
    QUARTERS = 4,
    /*
     * A placement's situation: the slide before it, whether its tile is above the least, and the quarter of
     * the free cells that the placement before it fell in.
     */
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
    uint32_t rank[BOARD_CELLS][BOARD_CELLS][SITUATIONS]; /* [free][rank][situation] */
    uint32_t cell[BOARD_CELLS][BOARD_CELLS];             /* [free][cell] */
    uint32_t was_free[BOARD_CELLS][BOARD_CELLS];         /* [free][cell] */
};

enum {
    EDGE_MOVES = DIRECTIONS * BOARD_SIDE,
    EDGE_CASES = EDGE_MOVES << 2 * BOARD_SIDE,
};

/*
 * Raising a counter is the slowest step of an audit, so each of these counts several things at once until
 * tally_finish. The order of the indices keeps the busy ones from crowding into a few sets of the cache.
 */
struct joint_tally {
    uint32_t helped[2 * BOARD_CELLS][BOARD_CELLS]
                   [BOARD_CELLS]; /* [2 x helpful cells + took one][free][cell] */
    /*
     * Where tiles land on an edge, one number holds which of its cells were helpful and free, the slide and
     * the cell taken. [that][the rest of the situation]
     */
    uint32_t edge[EDGE_CASES][2 * QUARTERS];
};

struct tally {
    const struct rules *rules;
    int kind_bits, history_bits;
    uint8_t quarter[BOARD_CELLS][BOARD_CELLS]; /* [free][rank] */
    uint8_t larger[TILE_INDICES];              /* a tile's part of the situation */
    bool by_edge;
    uint32_t edge_bits[DIRECTIONS]; /* the far edge, in the landing and the helpful cells of a context */
    uint8_t edge_move[DIRECTIONS][BOARD_CELLS]; /* [slide][cell]: its part of that number */
    uint8_t edge_quarter[EDGE_CASES];
    size_t counters; /* from `opening` to the end of `tiles` */

    _Alignas(CACHE_LINE) struct cell_tally opening, later;
    struct joint_tally joint;
    uint32_t helped[BOARD_CELLS][2 * BOARD_CELLS][2]; /* [free][helpful cells][whether it took one] */
    uint32_t bonus[2];                                /* where one was allowed: [whether it came] */
    uint32_t bonus_tile[BOARD_CELLS][BOARD_CELLS];    /* [the largest allowed][the tile] */
    struct survival_tally survival;
    uint32_t opening_tiles[SUPPLY_STATE_LIMIT][KIND_LIMIT];
    /* [supply state << history_bits | history]: a history is the last few kinds drawn, the newest lowest. */
    uint32_t tiles[];
};

static inline int tally_kind_bits(const struct rules *rules)
{
    return rules->kinds <= 2 ? 1 : rules->kinds <= 4 ? 2 : 3;
}

/* Free it with free(). NULL if memory ran out. */
struct tally *tally_new(const struct rules *rules);

/* The counts of cells are complete only after tally_finish. */
void tally_games(struct tally *tally, const struct audited_game *games, size_t count);

void tally_merge(struct tally *tally, const struct tally *other);

void tally_finish(struct tally *tally);

/* What a game remembers from one turn to the next. */
struct tally_memory {
    size_t history, quarter;
};

/* The part of tally_games for the turns after the opening. Call it only if rules->avx512 is set. */
void tally_later_turns_wide(struct tally *tally, const struct turn *turns, const struct turn *end,
                            const struct turn_context *contexts, struct tally_memory memory);
