/* Helpers for the formats that are made of lines of text. */
#pragma once

#include "validator/log/reader.h"

enum {
    LINE_LIMIT = 8 << 20
};

struct line {
    const char *text; /* with no space at its ends */
    size_t length;
};

/* Takes the line at *at, and moves *at past its newline. */
struct line lines_next(const char **at, const char *end);

/* For a log_parser's `next_game`: starts a game on the next line that has text. False if there is none. */
bool lines_start_game(struct log_cursor *cursor, struct turn *turns, struct log_game *game);

/* A log_parser's `split`, for a format in which a chunk may end after any line. */
bool lines_split(struct log_reader *reader, struct log_chunk *chunk, size_t *size, struct error *error);

/* The place of the byte at `offset` in a game that is one line. */
struct log_place lines_locate(const struct log_chunk *chunk, const struct log_game *game, size_t offset);
