/* Reads the moves of one line of the text format. CHUNK_PADDING readable bytes must follow the line. */
#pragma once

#include "validator/log/format.h"

/* The `state` of a log_format, for a text log. */
struct text_state {
    bool bare;       /* a line is only the moves, without names and times */
    char names[48];  /* how the first game's line starts, up to its "@" */
    char banner[48]; /* how the first banner line starts; joined logs repeat it */
};

extern const struct log_parser text_parser;

/* Whether these four bytes start a slide that a reward, a time or a placement follows. */
bool text_starts_slide(const char *at);

/* Where a line's moves start, after "@time|". NULL if it has no such header. */
const char *text_find_moves(const char *line, size_t length);

/*
 * Reads game->bytes, one line with no space at its ends. game->turns has room for a turn every two bytes and
 * two more. Reading stops soon after MOVE_LIMIT.
 */
void text_read_game(const struct log_format *format, struct log_game *game);

/* Where a move of a game that was read starts in its line. */
size_t text_move_offset(const struct log_format *format, const struct log_game *game, uint32_t move);
