/* Explains slides whose results are known: by one line of the board, and by a mistake of the catalogue. */
#pragma once

#include "validator/engine/rules.h"
#include "validator/support/strbuf.h"

/* What a program made of a board. Its cells are faces, since a wrong one need not be a tile of the game. */
struct seen_slide {
    struct board before;
    enum direction direction;
    int64_t after[BOARD_CELLS];
    int64_t reward;
};

/* A row from the left, or a column from the top, in faces. */
struct wrong_line {
    enum direction direction;
    int length;
    unsigned cells; /* where it lies on the board */
    int size;       /* less for a simpler line; never 0 */
    int64_t before[BOARD_SIDE], given[BOARD_SIDE], expected[BOARD_SIDE];
};

/* The cells in which the result differs from the engine's. */
unsigned wrong_slide_cells(const struct rules *rules, const struct seen_slide *slide);

/*
 * Finds the simplest line that is wrong: that with the fewest tiles, and then the smallest. False if the
 * board is right, or if a tile came into an empty line, which no single line can explain.
 */
bool wrong_slide_reduce(const struct rules *rules, const struct seen_slide *slide, struct wrong_line *line);

/* Adds, for example, "sliding right, 2 2 2 . gave . . 4 2, not . . 2 4". */
void wrong_line_write(struct strbuf *out, const struct wrong_line *line);

/*
 * Adds the advice for a mistake that gives exactly these boards, the right ones too, and then for one that
 * gives the rewards of those that are right. It adds nothing where all are right, or if no mistake fits.
 */
void wrong_slide_diagnose(const struct rules *rules, const struct seen_slide *slides, size_t count,
                          struct strbuf *out);
