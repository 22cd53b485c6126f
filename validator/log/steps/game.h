/* Turns the rows of a game into turns. */
#pragma once

#include "validator/log/cursor.h"
#include "validator/log/steps/row.h"

/* The largest tile that the rules draw without a bonus. */
static inline int steps_largest_drawn(const struct rules *rules)
{
    return rules->kind_tile[rules->kinds - 1];
}

/* The log_parser's next_game and locate, for a chunk of rows. */
bool steps_next_game(struct log_cursor *cursor, struct turn *turns, struct log_game *game);
struct log_place steps_locate(const struct log_format *format, const struct log_chunk *chunk,
                              const struct log_game *game, uint32_t move);
