/*
 * The interface between the log reader and the log formats. docs/validate.md, "Log formats", has the grammar
 * of each format.
 *
 * To add a format, write one file that defines a `const struct log_parser`, and add its name to the table in
 * formats.c. The reader calls it in this order:
 *
 *     recognize    once, with the first bytes of the log
 *     open         once: reads the header, names the dialect and leaves the first games in reader->first
 *     split        for each chunk, on one thread at a time
 *     next_game    for each game; several threads call it at once, each for a chunk of its own
 *     locate       for each fault that is reported
 *
 * A format that is better kept in another form than its bytes has read_chunk in place of split.
 */
#pragma once

#include "validator/engine/rules.h"
#include "validator/log/game.h"

struct log_chunk;
struct log_cursor;
struct log_reader;

/* A variant of a format, as reports name it. The text format has three: text, hinted and bare. */
struct dialect {
    const char *name;
    bool partial;   /* its games may be unfinished, even without --partial */
    bool has_names; /* a game's bytes start with "player:environment@time|" */
};

/* How a log of boards was found to write its boards and moves. */
struct log_reading {
    const char *boards; /* "faces" or "indices"; NULL if the log has no boards */
    bool numbered;      /* its moves are numbers: first_number + i stands for slides[i] */
    int first_number;
    uint8_t slides[DIRECTIONS];
};

/* What the start of a log tells about all of it. */
struct log_format {
    const struct log_parser *parser;
    const struct dialect *dialect;
    bool hints;  /* each placement also names the next tile */
    bool vector; /* the parser may use AVX2 */
    bool avx512; /* and AVX-512 too */
    /*
     * NULL unless the log itself tells its game and the size of its board: see log_reader_set_board. Before
     * games are read, it may be replaced by other rules of that game and size.
     */
    const struct rules *rules;
    struct log_reading reading;
    /*
     * The parser's own data: parser->state_size bytes, zeroed at first. What next_game and locate read of it
     * must not change after open, because they run while split reads the next chunk.
     */
    void *state;
};

/* Where a move is in a log. */
struct log_place {
    uint64_t line;    /* within the chunk, from 1; 0 if the format has no lines */
    uint64_t column;  /* in characters from 1; without a line, the byte offset in the log */
    char excerpt[64]; /* the log around the move, in printable ASCII; may be empty */
    int excerpt_at;   /* where the move starts in the excerpt */
};

struct log_parser {
    bool raw_bytes;  /* the format is not text, so the reader must not decode it to UTF-8 */
    bool has_fields; /* it takes --field, and reads every text log for which that is given */
    size_t state_size;

    /* `start` has the first few hundred bytes of the log, or all of a shorter one, after gzip is undone. */
    bool (*recognize)(const char *start, size_t length);

    /* Calls log_reader_read_chunk on reader->first until that has a game, and sets reader->format.dialect. */
    bool (*open)(struct log_reader *reader, struct error *error);

    /*
     * Sets *size to the end of the chunk's last whole game. If it holds none yet, calls log_reader_fill for
     * more bytes. The reader moves the bytes after *size into the next chunk.
     */
    bool (*split)(struct log_reader *reader, struct log_chunk *chunk, size_t *size, struct error *error);

    /*
     * In place of split: fills the chunk with whole games in any form, taking text from reader->rest and
     * log_reader_fill. False at the end, or with reader->failed set.
     */
    bool (*read_chunk)(struct log_reader *reader, struct log_chunk *chunk, struct error *error);

    /*
     * Reads the game at cursor->at into `turns` and moves the cursor past it. False after the chunk's last
     * game. A game that cannot be read to its end is returned with `syntax` set. `turns` has room for one
     * turn for every two bytes of the game, unless the parser has set the chunk's turn_room.
     */
    bool (*next_game)(struct log_cursor *cursor, struct turn *turns, struct log_game *game);

    /* Where a move of the game is, counted from 1. Move 0 asks for the place of its syntax fault. */
    struct log_place (*locate)(const struct log_format *format, const struct log_chunk *chunk,
                               const struct log_game *game, uint32_t move);
};

/* The table of formats, which ends with NULL. The first parser that recognizes a log reads it. */
extern const struct log_parser *const log_parsers[];
