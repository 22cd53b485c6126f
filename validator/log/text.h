/* The dialects with one game a line: text, hinted and bare. */
#pragma once

#include "validator/log/dialect.h"
#include "validator/log/game.h"

enum {
    TEXT_PADDING = 64
}; /* readable bytes that must follow the last line */

/* Where a line's moves start, after "@time|". NULL if it has no such header. */
const char *text_find_moves(const char *line, size_t length);

/*
 * Reads game->bytes, one line with no space at its ends. game->turns has room for a turn every two bytes and
 * two more. Reading stops soon after MOVE_LIMIT.
 */
void text_read_game(const struct log_format *format, struct log_game *game);

/* Where a move of a game that was read starts in its line. */
size_t text_move_offset(const struct log_format *format, const struct log_game *game, uint32_t move);
