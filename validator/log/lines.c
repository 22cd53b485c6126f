#include "validator/log/lines.h"

#include "validator/log/cursor.h"
#include "validator/support/portable.h"

/*
 * The size of the space that `at` starts with: ASCII, a control code, a byte order mark, or
 * a no-break or wide space.
 */
static size_t space_size(const char *at, size_t left)
{
    if ((unsigned char)*at < 0x80)
        return *at <= ' ';
    if (left >= 2 && memcmp(at, "\xC2\xA0", 2) == 0)
        return 2;
    return left >= 3 && (memcmp(at, "\xEF\xBB\xBF", 3) == 0 || memcmp(at, "\xE3\x80\x80", 3) == 0) ? 3 : 0;
}

struct line lines_next(const char **at, const char *end)
{
    const char *newline = memchr(*at, '\n', end - *at);
    const char *start = *at, *stop = newline ? newline : end;
    *at = newline ? newline + 1 : end;
    for (size_t size; start < stop && (size = space_size(start, stop - start));)
        start += size;
    while (stop > start) {
        const char *last = stop - 1;
        while (last > start && (*last & 0xC0) == 0x80 && stop - last < 3)
            last--;
        if (space_size(last, stop - last) != (size_t)(stop - last))
            break;
        stop = last;
    }
    return (struct line){start, stop - start};
}

bool lines_start_game(struct log_cursor *cursor, struct turn *turns, struct log_game *game)
{
    while (cursor->at < cursor->end) {
        const struct line line = lines_next(&cursor->at, cursor->end);
        cursor->lines++;
        if (!line.length)
            continue;
        *game = (struct log_game){
            .turns = turns, .bytes = line.text, .length = line.length, .line = cursor->lines};
        return true;
    }
    return false;
}

bool lines_split(struct log_reader *reader, struct log_chunk *chunk, size_t *size, struct error *error)
{
    struct strbuf *bytes = &chunk->bytes;
    /* Old Macs end each line with a carriage return alone. */
    if (!chunk->offset && bytes->length)
        reader->returns_end_lines =
            !memchr(bytes->data, '\n', bytes->length - 1) && memchr(bytes->data, '\r', bytes->length - 1);
    for (size_t searched = 0;; log_reader_fill(reader, bytes, bytes->length + CHUNK_SIZE)) {
        for (size_t i = searched; reader->returns_end_lines && i < bytes->length; i++)
            if (bytes->data[i] == '\r')
                bytes->data[i] = '\n';
        const char *fresh = strbuf_text(bytes) + searched;
        const char *first = memchr(fresh, '\n', bytes->length - searched);
        if ((first ? (size_t)(first - bytes->data) : bytes->length) > LINE_LIMIT)
            return error_set(error,
                             "a line is longer than the limit of %d MiB; a log must have one game per line",
                             LINE_LIMIT >> 20);
        if (first || reader->ended) {
            bool system;
            const bool whole = reader->ended && !source_failure(reader->source, &system);
            *size = whole ? bytes->length
                    : first
                        ? (size_t)(find_last_byte(fresh, '\n', bytes->length - searched) + 1 - bytes->data)
                        : 0;
            return true;
        }
        searched = bytes->length;
    }
}

struct log_place lines_locate(const struct log_chunk *chunk, const struct log_game *game, size_t offset)
{
    enum {
        EXCERPT_BEFORE = 32
    };
    struct log_place place = {.line = game->line, .column = 1};
    for (const char *at = game->bytes; at > chunk->bytes.data && (at[-1] == ' ' || at[-1] == '\t'); at--)
        place.column++;
    for (size_t i = 0; i < offset; i++)
        place.column += (game->bytes[i] & 0xC0) != 0x80;

    const size_t start = offset > EXCERPT_BEFORE ? offset - EXCERPT_BEFORE : 0;
    for (size_t i = 0; start + i < game->length && i + 1 < sizeof place.excerpt; i++) {
        const unsigned char byte = game->bytes[start + i];
        place.excerpt[i] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
    }
    place.excerpt_at = (int)(offset - start);
    return place;
}
