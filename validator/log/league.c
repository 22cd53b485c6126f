/*
 * The replays of 2048league: "replay_" or "replay:", then one character for each slide and its new tile. A
 * file is one game; files joined with newlines are read too. A space is a record, so lines are not trimmed.
 */
#include "validator/log/cursor.h"
#include "validator/log/lines.h"

enum {
    HEADER_LENGTH = 7,
    OPENING_RECORDS = 2,
    ASCII_RECORDS = 95,
};

static bool has_header(const char *text, size_t length)
{
    return length >= HEADER_LENGTH &&
           (memcmp(text, "replay_", HEADER_LENGTH) == 0 || memcmp(text, "replay:", HEADER_LENGTH) == 0);
}

/* A player of the course may be named "replay", and its line goes on with "@", a time and "|". */
static bool recognize(const char *start, size_t length)
{
    const size_t blank = strspn(start, " \t\r\n");
    if (!has_header(start + blank, length - blank))
        return false;
    for (const char *at = start; (at = strchr(at, '@')); at++) {
        const size_t digits = strspn(at + 1, "0123456789");
        if (digits && at[1 + digits] == '|' && strspn(at + 2 + digits, "0123456789ABCDEFabcdef") >= 2)
            return false;
    }
    return true;
}

static bool open_league(struct log_reader *reader, struct error *error)
{
    static const struct dialect dialect = {.name = "league", .partial = true};
    reader->format.dialect = &dialect;
    return log_reader_set_board(reader, GAME_2048, BOARD_SIDE, BOARD_SIDE, error) &&
           log_reader_read_chunk(reader, &reader->first, error);
}

static bool split(struct log_reader *reader, struct log_chunk *chunk, size_t *size, struct error *error)
{
    const bool done = lines_split(reader, chunk, size, error);
    chunk->turn_room = *size + 4;
    return done;
}

/* The value of the next character, or -1. */
static int read_record(const unsigned char **at, const unsigned char *end)
{
    /* The characters 128 to 160 of code page 850, each two bytes in UTF-8. */
    static const char others[] = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá";
    const unsigned char *start = (*at)++;
    if (*start >= ' ' && *start <= '~')
        return *start - ' ';
    for (size_t i = 0; *at < end && others[i]; i += 2) {
        if (memcmp(start, others + i, 2) == 0) {
            ++*at;
            return ASCII_RECORDS + (int)i / 2;
        }
    }
    return -1;
}

/* Reads the game until it has `moves` moves. Returns the offset of the last record that it came to. */
static size_t read_game(struct log_game *game, uint32_t moves)
{
    const unsigned char *start = (const void *)game->bytes, *end = start + game->length, *record = start;
    if (!has_header(game->bytes, game->length)) {
        game->syntax = "the line does not start with \"replay_\"";
        return 0;
    }
    const unsigned char *at = start + HEADER_LENGTH;
    for (uint32_t count = 0, read = 0; at < end && read < moves; count++) {
        record = at;
        const int value = read_record(&at, end);
        if (value < 0) {
            game->syntax = "2048league does not use this character; the replay must be saved as UTF-8";
            break;
        }
        read += count < OPENING_RECORDS ? 1 : 2;
        if (game->turns && count >= OPENING_RECORDS)
            log_game_add_slide(game, value >> 5, 0);
        if (game->turns)
            log_game_add_placement(game, (value & 3) * BOARD_SIDE + (value >> 2 & 3), 1 + (value >> 4 & 1),
                                   NO_HINT);
    }
    return record - start;
}

static bool next_game(struct log_cursor *cursor, struct turn *turns, struct log_game *game)
{
    if (!lines_start_game(cursor, turns, game))
        return false;
    while (game->bytes + game->length < cursor->end && game->bytes[game->length] == ' ')
        game->length++;
    game->syntax_at = read_game(game, MOVE_LIMIT + 1);
    return true;
}

static struct log_place locate(const struct log_format *format, const struct log_chunk *chunk,
                               const struct log_game *game, uint32_t move)
{
    (void)format;
    struct log_game again = {.bytes = game->bytes, .length = game->length};
    return lines_locate(chunk, game, move ? read_game(&again, move) : game->syntax_at);
}

const struct log_parser league_parser = {
    .recognize = recognize,
    .open = open_league,
    .split = split,
    .next_game = next_game,
    .locate = locate,
};
