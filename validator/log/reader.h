/*
 * Reads a log of any format as a stream of chunks. A chunk holds whole games, so threads can take one each
 * and read its games at the same time.
 */
#pragma once

#include "validator/log/fields.h"
#include "validator/log/format.h"
#include "validator/log/source.h"

enum {
    CHUNK_SIZE = 384 << 10, /* bytes; a chunk is larger only if one game is */
    CHUNK_PADDING = 64, /* zero bytes after a chunk, so that a parser may read a whole vector at its end */
};

struct log_chunk {
    struct strbuf bytes;
    size_t start;       /* of the first game */
    uint64_t offset;    /* of `bytes` in the log */
    const char *ending; /* a syntax fault that follows its games, or NULL */
    size_t turn_room;   /* the most turns that its games can have; 0 for one in every two bytes */
};

/* What the user has said about a log. A zeroed one says nothing. */
struct log_request {
    const struct rules *rules; /* must outlive the reader */
    struct log_fields fields;
};

struct log_reader {
    struct log_format format;
    struct log_chunk first;                   /* may be looked at until log_reader_next takes it */
    uint64_t lines_before;                    /* the first game */
    uint64_t banner_lines, first_banner_line; /* those of them that are not blank */
    bool failed, system;                      /* `system`: the failure is not the log's */

    struct log_request request;
    struct rules *own_rules;
    struct source *source;
    struct strbuf rest; /* read, but in no chunk yet */
    uint64_t offset;
    bool ended, returns_end_lines;
};

/* Reads up to the first game and finds the format. Call log_reader_close even if it fails. */
bool log_reader_open_input(struct log_reader *reader, struct log_input input,
                           const struct log_request *request, struct error *error);

static inline bool log_reader_open(struct log_reader *reader, int fd, struct error *error)
{
    return log_reader_open_input(reader, (struct log_input){.fd = fd}, &(struct log_request){0}, error);
}

void log_reader_close(struct log_reader *reader);

/* Fills the chunk, whose memory is reused. False at the end, or with reader->failed and the error set. */
bool log_reader_next(struct log_reader *reader, struct log_chunk *chunk, struct error *error);

/* For parsers: reads and splits the next chunk, even if reader->first is still waiting to be taken. */
bool log_reader_read_chunk(struct log_reader *reader, struct log_chunk *chunk, struct error *error);

/*
 * For parsers: adds bytes until there are `wanted`, or a few more. Sets reader->ended if the log ends first.
 */
void log_reader_fill(struct log_reader *reader, struct strbuf *bytes, size_t wanted);

/*
 * For parsers whose logs tell their game and size: sets format.rules. Fails if the request has another size.
 */
bool log_reader_set_board(struct log_reader *reader, enum game game, int rows, int columns,
                          struct error *error);

static inline void log_chunk_free(struct log_chunk *chunk)
{
    strbuf_free(&chunk->bytes);
}
