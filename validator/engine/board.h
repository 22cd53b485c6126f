/*
 * A board: 128 bits, one byte a cell, so that it fits a vector register and every tile of every game fits it.
 *
 * Cells are numbered row by row from the top left, with no gaps: a 2x3 board uses cells 0 to 5, and the rest
 * stay 0. A cell holds a tile's index; 0 is empty. A set of cells is a mask with bit c for cell c.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Whether the code that is written for AVX2 is built. */
#if defined __x86_64__ || defined __wasm_simd128__
#define HAVE_VECTOR_CODE
#endif

enum {
    BOARD_SIDE = 4, /* the most rows or columns */
    BOARD_CELLS = 16,
};

struct board {
    uint8_t cell[BOARD_CELLS];
};

/* In the order of the binary log. */
enum direction {
    UP,
    RIGHT,
    DOWN,
    LEFT,
    DIRECTIONS,
    NO_SLIDE = DIRECTIONS, /* before an opening tile */
};

#define DIRECTION_LETTERS "URDL"
#define BASE36_DIGITS "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

static inline const char *direction_name(enum direction direction)
{
    static const char *const names[] = {"up", "right", "down", "left", [NO_SLIDE] = "nowhere"};
    return names[direction];
}

static inline bool board_equal(const struct board *a, const struct board *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/* The cells, of all 16, where two boards hold the same. */
static inline unsigned board_same_cells(const struct board *a, const struct board *b)
{
#ifdef __SSE2__
    return _mm_movemask_epi8(
        _mm_cmpeq_epi8(_mm_loadu_si128((const void *)a), _mm_loadu_si128((const void *)b)));
#else
    unsigned cells = 0;
    for (int c = 0; c < BOARD_CELLS; c++)
        cells |= (unsigned)(a->cell[c] == b->cell[c]) << c;
    return cells;
#endif
}

static inline int board_max_tile(const struct board *board)
{
    uint8_t max = 0;
    for (int c = 0; c < BOARD_CELLS; c++)
        max = board->cell[c] > max ? board->cell[c] : max;
    return max;
}

static inline int cells_count(unsigned cells)
{
    return __builtin_popcount(cells);
}

/* The cell of that rank in the set, counted from 0. */
static inline int cells_select(unsigned cells, unsigned rank)
{
    while (rank--)
        cells &= cells - 1;
    return __builtin_ctz(cells);
}
