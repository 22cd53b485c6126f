/* Boards for people and for protocols. */
#pragma once

#include "validator/engine/rules.h"
#include "validator/support/strbuf.h"

struct board_style {
    const char *indent; /* before every line; may be NULL */
    unsigned marked;    /* cells to put in brackets */
    bool color;
};

/* Adds a framed grid of faces. All its lines are equally wide, and each ends with a newline. */
void board_draw(struct strbuf *out, const struct rules *rules, const struct board *board,
                struct board_style style);

struct board_panel {
    const char *caption;
    struct board board;
    unsigned marked;
};

/* Adds up to three boards side by side, each under its caption. */
void board_draw_beside(struct strbuf *out, const struct rules *rules, const struct board_panel *panels,
                       int count, struct board_style style);

/* Writes one base-36 index a cell, with no NUL, and returns their end. */
static inline char *board_write_digits(char *out, const struct rules *rules, const struct board *board)
{
    for (int cell = 0; cell < rules->cells; cell++)
        *out++ = BASE36_DIGITS[board->cell[cell]];
    return out;
}
