/* Finds the reading of a steps log under which most of its steps follow. */
#pragma once

#include "validator/log/steps/row.h"

struct steps_fit {
    enum game game;
    int rows, columns;
    uint8_t tile_of_code[256];
    uint8_t slide_of_code[MOVE_CODES]; /* NO_SLIDE for a number outside the numbering */
    bool shuffled; /* the rows have next boards, and most do not continue the one before */
    struct log_reading reading;
};

/* `rows` are the first of the log, with value codes and move codes. `rules` may be NULL. */
bool steps_fit(const struct steps_layout *layout, const struct step_row *rows, size_t count,
               const struct rules *rules, struct steps_fit *fit, struct error *error);

/* Whether the fields of two rows in a row say that the second starts a game. */
static inline bool steps_game_ends(const struct step_row *row, const struct step_row *after)
{
    if (after->start == ROW_OPENS)
        return true;
    const bool renamed = row->game && after->game && row->game != after->game;
    /* A damaged row belongs to the game that it interrupts. */
    if (row->syntax || after->syntax)
        return row->done || (renamed && !after->syntax);
    return renamed || row->move == MOVE_MISSING || (row->done && after->move != MOVE_MISSING);
}

/* Turns codes into tiles. False if one is not a tile. */
static inline bool steps_fit_board(const struct steps_fit *fit, struct board *board)
{
    for (int cell = 0; cell < BOARD_CELLS; cell++)
        board->cell[cell] = fit->tile_of_code[board->cell[cell]];
    return board_max_tile(board) != NOT_A_TILE;
}
