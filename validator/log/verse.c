/*
 * The replays of 2048verse: "ROWSxCOLUMNS-MODE_", then three characters for each slide and its new tile. A
 * file is one game; files joined with newlines are read too.
 */
#include "validator/log/cursor.h"
#include "validator/log/lines.h"

enum {
    MODE_LIMIT = 32,
    RECORD_CHARACTERS = 3,
    OPENING_RECORDS = 2,
};

/* 0 if the line does not start with a header. */
static size_t header_length(const char *text, size_t length)
{
    if (length < 5 || text[0] < '1' || text[0] > '9' || text[1] != 'x' || text[2] < '1' || text[2] > '9' ||
        text[3] != '-')
        return 0;
    for (size_t i = 4; i < length && i < MODE_LIMIT && (unsigned char)text[i] > ' ' && text[i] != '@'; i++)
        if (text[i] == '_')
            return i + 1;
    return 0;
}

static struct line first_line(const char *at, size_t length)
{
    struct line line = {at, 0};
    for (const char *end = at + length; at < end && !line.length;)
        line = lines_next(&at, end);
    return line;
}

/* A player of the course may be named like a header, but no record has a "|". */
static bool recognize(const char *start, size_t length)
{
    const struct line line = first_line(start, length);
    return header_length(line.text, line.length) && !memchr(line.text, '|', line.length);
}

static bool open_verse(struct log_reader *reader, struct error *error)
{
    static const struct dialect dialect = {.name = "verse", .partial = true};
    reader->format.dialect = &dialect;
    const char *header = first_line(reader->rest.data, reader->rest.length).text;
    return log_reader_set_board(reader, GAME_2048, header[0] - '0', header[2] - '0', error) &&
           log_reader_read_chunk(reader, &reader->first, error);
}

/* The site saves one byte a character, and a pasted copy is UTF-8. Only the second has these pairs alone. */
static bool is_utf8(const unsigned char *at, const unsigned char *end)
{
    size_t pairs = 0, others = 0;
    for (; at < end; at++) {
        const bool pair = (*at == 0xC2 || *at == 0xC3) && at + 1 < end && (at[1] & 0xC0) == 0x80;
        pairs += pair;
        others += !pair && *at >= 0x80;
        at += pair;
    }
    return pairs > others;
}

/* The value of the next character, or -1. */
static int read_digit(const unsigned char **at, const unsigned char *end, bool utf8)
{
    int c = *(*at)++;
    if (utf8 && c >= 0x80) {
        if ((c != 0xC2 && c != 0xC3) || *at == end || (**at & 0xC0) != 0x80)
            return -1;
        c = (c & 3) << 6 | (*(*at)++ & 0x3F);
    }
    return c >= '0' && c <= '9'   ? c - '0'
           : c >= 'a' && c <= 'z' ? c - 'a' + 10
           : c >= 'A' && c <= 'Z' ? c - 'A' + 36
           : c >= 0xC0            ? c - 0xC0 + 62
           : c == 0xA4            ? 126
           : c == 0xBE            ? 127
                                  : -1;
}

/* Reads the game until it has `moves` moves. Returns the offset of the last record that it came to. */
static size_t read_game(const struct rule_spec *spec, struct log_game *game, uint32_t moves)
{
    static const uint8_t slides[] = {UP, DOWN, LEFT, RIGHT};
    const unsigned char *start = (const void *)game->bytes, *end = start + game->length;
    const unsigned char *at = start + header_length(game->bytes, game->length), *record = start;
    if (at == start || start[0] - '0' != spec->rows || start[2] - '0' != spec->columns)
        game->syntax = "the line does not start like the first game, with the same size of board";
    const bool utf8 = is_utf8(at, end);
    for (uint32_t count = 0, read = 0; at < end && !game->syntax && read < moves; count++) {
        record = at;
        int bits = 0;
        for (int i = 0; i < RECORD_CHARACTERS && !game->syntax; i++) {
            const int digit = at < end ? read_digit(&at, end, utf8) : -2;
            if (digit < 0)
                game->syntax = digit == -2 ? "the replay is cut off in the middle of a move"
                                           : "this move has a character that 2048verse does not use";
            else
                bits = bits << 7 | digit;
        }
        const int x = bits >> 4 & 7, y = bits >> 7 & 7;
        if (!game->syntax && (x >= spec->columns || y >= spec->rows))
            game->syntax = "the new tile is outside the board";
        if (game->syntax)
            break;
        read += count < OPENING_RECORDS ? 1 : 2;
        if (game->turns && count >= OPENING_RECORDS)
            log_game_add_slide(game, slides[bits & 3], 0);
        if (game->turns)
            log_game_add_placement(game, y * spec->columns + x, 1 + (bits >> 2 & 3), NO_HINT);
    }
    return record - start;
}

static bool next_game(struct log_cursor *cursor, struct turn *turns, struct log_game *game)
{
    if (!lines_start_game(cursor, turns, game))
        return false;
    game->syntax_at = read_game(&cursor->format->rules->spec, game, MOVE_LIMIT + 1);
    return true;
}

static struct log_place locate(const struct log_format *format, const struct log_chunk *chunk,
                               const struct log_game *game, uint32_t move)
{
    struct log_game again = {.bytes = game->bytes, .length = game->length};
    const size_t offset = move ? read_game(&format->rules->spec, &again, move) : game->syntax_at;
    struct log_place place = lines_locate(chunk, game, offset);
    const unsigned char *start = (const void *)game->bytes;
    if (!is_utf8(start, start + game->length))
        place.column = lines_locate(chunk, game, 0).column + offset;
    return place;
}

const struct log_parser verse_parser = {
    .recognize = recognize,
    .open = open_verse,
    .split = lines_split,
    .next_game = next_game,
    .locate = locate,
};
