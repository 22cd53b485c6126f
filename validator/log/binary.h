/* The binary dialect: a count of games, then a record for each. */
#pragma once

#include "validator/log/game.h"

enum {
    BINARY_COUNT_SIZE = 8,
    BINARY_TIMES_SIZE = 16,
};

bool binary_looks_like_log(const char *start, size_t length);

/* The count that starts the file, or the number of moves that starts a record. */
uint64_t binary_count(const char *bytes);

static inline size_t binary_move_offset(uint64_t moves_before)
{
    return BINARY_COUNT_SIZE + 2 * moves_before;
}

static inline size_t binary_record_size(uint64_t moves)
{
    return binary_move_offset(moves) + BINARY_TIMES_SIZE;
}

/* Reads game->bytes, one record or what there is of it. game->turns has room for a turn every two bytes. */
void binary_read_game(struct log_game *game);
