/* Steps through the games of one chunk. */
#pragma once

#include "validator/log/reader.h"

struct log_cursor {
    const struct log_format *format;
    const struct log_chunk *chunk;
    const char *at, *end;
    uint32_t lines; /* passed so far */
    uint32_t skipped_lines, first_skipped_line;
    uint32_t idle_slides; /* that changed nothing, in a dialect that allows them */
    bool gave_ending;
};

static inline struct log_cursor log_cursor_start(const struct log_format *format,
                                                 const struct log_chunk *chunk)
{
    const char *bytes = chunk->bytes.data;
    return (struct log_cursor){
        .format = format, .chunk = chunk, .at = bytes + chunk->start, .end = bytes + chunk->bytes.length};
}

/*
 * The turns that all games of the chunk together, or any one, can need room for. Chunks that are nearly full
 * all get the same answer, since to grow a buffer of this size is to copy megabytes that were never used.
 */
static inline size_t log_chunk_turn_room(const struct log_chunk *chunk)
{
    const size_t length = chunk->bytes.length;
    const bool nearly_full = length > CHUNK_SIZE / 2 && length < CHUNK_SIZE;
    return chunk->turn_room ? chunk->turn_room : (nearly_full ? CHUNK_SIZE : length) / 2 + 4;
}

/* Reads the next game into `turns`; false after the last. The caller checks it against MOVE_LIMIT. */
static inline bool log_cursor_next(struct log_cursor *cursor, struct turn *turns, struct log_game *game)
{
    return cursor->format->parser->next_game(cursor, turns, game);
}
