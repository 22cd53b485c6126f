#include "validator/log/reader.h"

#include <inttypes.h>

#include "validator/engine/rules.h"
#include "validator/log/binary.h"
#include "validator/log/lines.h"
#include "validator/log/text.h"

/* Reads more, and notes the end. Old Macs end lines with a carriage return alone. */
static void fill(struct log_reader *reader, struct strbuf *bytes, size_t wanted)
{
    size_t from = bytes->length;
    reader->ended = reader->ended || !source_fill(reader->source, bytes, wanted);
    if (!reader->offset && !from && bytes->length && reader->format.dialect != DIALECT_BINARY)
        reader->returns_end_lines =
            !memchr(bytes->data, '\n', bytes->length - 1) && memchr(bytes->data, '\r', bytes->length - 1);
    for (; reader->returns_end_lines && from < bytes->length; from++)
        if (bytes->data[from] == '\r')
            bytes->data[from] = '\n';
}

/* Finds where the last whole line ends, reading on until there is one. */
static bool cut_lines(struct log_reader *reader, struct log_chunk *chunk, size_t *size, struct error *error)
{
    struct strbuf *bytes = &chunk->bytes;
    for (size_t searched = 0;; fill(reader, bytes, bytes->length + CHUNK_SIZE)) {
        const char *fresh = strbuf_text(bytes) + searched;
        const char *first = memchr(fresh, '\n', bytes->length - searched);
        if ((first ? (size_t)(first - bytes->data) : bytes->length) > LINE_LIMIT)
            return error_set(error, "a line is longer than the limit of %d MiB; a log has one game a line",
                             LINE_LIMIT >> 20);
        if (first || reader->ended) {
            bool system;
            const bool whole = reader->ended && !source_failure(reader->source, &system);
            *size = whole ? bytes->length
                    : first
                        ? (size_t)((char *)memrchr(fresh, '\n', bytes->length - searched) + 1 - bytes->data)
                        : 0;
            return true;
        }
        searched = bytes->length;
    }
}

/* Finds where the last whole record ends, reading on until there is one. */
static bool cut_records(struct log_reader *reader, struct log_chunk *chunk, size_t *size, struct error *error)
{
    struct strbuf *bytes = &chunk->bytes;
    for (*size = chunk->start; reader->games_left;) {
        const uint64_t moves =
            *size + BINARY_COUNT_SIZE <= bytes->length ? binary_count(bytes->data + *size) : 0;
        if (moves > MOVE_LIMIT)
            return error_set(error,
                             "the game at byte %" PRIu64 " claims %" PRIu64
                             " moves, past the limit of %d; the file may be damaged",
                             chunk->offset + *size, moves, MOVE_LIMIT);
        if (*size + binary_record_size(moves) <= bytes->length) {
            *size += binary_record_size(moves);
            reader->games_left--;
        } else if (reader->ended) {
            chunk->ending =
                *size == bytes->length
                    ? "the file is cut off: it ends before the number of games that it starts with"
                    : NULL;
            *size = bytes->length;
            reader->games_left = 0;
        } else if (*size == chunk->start) {
            fill(reader, bytes, *size + binary_record_size(moves));
        } else {
            return true;
        }
    }
    fill(reader, bytes, *size + 1);
    if (bytes->length > *size)
        chunk->ending = "the file goes on after the number of games that it starts with";
    strbuf_set_length(bytes, *size);
    reader->ended = true;
    return true;
}

static bool read_chunk(struct log_reader *reader, struct log_chunk *chunk, struct error *error)
{
    struct strbuf *bytes = &chunk->bytes;
    strbuf_set_length(bytes, 0);
    strbuf_reserve(bytes, CHUNK_SIZE + TEXT_PADDING);
    strbuf_add(bytes, reader->rest.data, reader->rest.length);
    strbuf_set_length(&reader->rest, 0);
    *chunk = (struct log_chunk){.bytes = *bytes, .offset = reader->offset};
    fill(reader, bytes, CHUNK_SIZE);

    const bool binary = reader->format.dialect == DIALECT_BINARY;
    if (binary && !reader->offset && !bytes->failed) {
        reader->games_left = binary_count(bytes->data);
        chunk->start = BINARY_COUNT_SIZE;
    }
    size_t size = 0;
    reader->failed = !bytes->failed && !(binary ? cut_records : cut_lines)(reader, chunk, &size, error);
    if (reader->failed)
        return false;
    if (!reader->ended)
        strbuf_add(&reader->rest, strbuf_text(bytes) + size, bytes->length - size);
    strbuf_set_length(bytes, size);
    reader->offset += size;
    if (!strbuf_reserve(bytes, TEXT_PADDING) || reader->rest.failed) {
        reader->failed = reader->system = true;
        return error_no_memory(error);
    }
    memset(bytes->data + size, 0, TEXT_PADDING);
    if (size > chunk->start || chunk->ending)
        return true;
    const char *failure = source_failure(reader->source, &reader->system);
    reader->failed = failure != NULL;
    return failure && error_set(error, "%s", failure);
}

/* Moves chunk->start to the first game, if the chunk has one. */
static bool skip_banner(struct log_reader *reader, struct log_chunk *chunk)
{
    const char *at = chunk->bytes.data, *end = at + chunk->bytes.length;
    while (at < end) {
        const struct line line = lines_next(&at, end);
        if (lines_look_like_game(line))
            return true;
        chunk->start = at - chunk->bytes.data;
        reader->lines_before++;
        if (line.length && !reader->banner_lines++) {
            reader->first_banner_line = reader->lines_before;
            snprintf(reader->format.banner, sizeof reader->format.banner, "%.*s", (int)line.length,
                     line.text);
        }
    }
    return false;
}

static bool open_text(struct log_reader *reader, struct error *error)
{
    struct log_chunk *chunk = &reader->first;
    const char *other = NULL;
    while (reader->offset <= BANNER_LIMIT && read_chunk(reader, chunk, error)) {
        const char *start = chunk->bytes.data;
        const size_t early = chunk->bytes.length < 4096 ? chunk->bytes.length : 4096;
        other = other ? other : lines_describe_other(start, early);
        /* Enough binary data has something like a game in it. */
        if (!chunk->offset && memchr(start, '\0', early < 256 ? early : 256) &&
            !text_find_moves(start, strnlen(start, early)))
            break;
        if (skip_banner(reader, chunk))
            return lines_detect_dialect(start + chunk->start, start + chunk->bytes.length, &reader->format,
                                        error);
    }
    if (reader->failed)
        return false;
    if (!other || (reader->lines_before && !reader->banner_lines))
        return error_set(error, "it is empty, so there are no games to check");
    return error_set(error, "it is not a game log: %s", other);
}

bool log_reader_open(struct log_reader *reader, int fd, struct error *error)
{
    *reader = (struct log_reader){.source = source_open(fd), .format.vector = engine_can_use_vectors()};
    reader->system = !reader->source;
    if (!reader->source)
        return error_no_memory(error);
    if (!source_is_binary(reader->source))
        return open_text(reader, error);
    reader->format.dialect = DIALECT_BINARY;
    if (!read_chunk(reader, &reader->first, error) && reader->failed)
        return false;
    return binary_count(reader->first.bytes.data) > 0 ||
           error_set(error, "it holds no games: it starts with eight zero bytes");
}

bool log_reader_next(struct log_reader *reader, struct log_chunk *chunk, struct error *error)
{
    if (!reader->first.bytes.data)
        return !reader->failed && read_chunk(reader, chunk, error);
    log_chunk_free(chunk);
    *chunk = reader->first;
    reader->first = (struct log_chunk){0};
    return true;
}

void log_reader_close(struct log_reader *reader)
{
    source_close(TAKE(reader->source));
    log_chunk_free(&reader->first);
    strbuf_free(&reader->rest);
}
