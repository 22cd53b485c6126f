/*
 * The text format, with one game a line, in three dialects: text, hinted and bare. This file tells the games
 * from the other lines of a log, and detects the dialect. text_scan.c reads the moves of one line.
 */
#include <ctype.h>

#include "validator/log/cursor.h"
#include "validator/log/lines.h"
#include "validator/log/text_scan.h"
#include "validator/statistics/summary.h"
#include "validator/support/portable.h"

enum {
    BANNER_LIMIT = 1 << 20, /* bytes of text above the first game */
    SNIFFED_LINES = 32,
    SNIFFED_BYTES = 4096, /* of each */
    TAR_MAGIC_AT = 257,
    POSITION_BYTES = 512,
};

#define SAVE_AS_STEPS                                                                                        \
    "; save the games as CSV or JSON Lines, one row for each move, with the fields \"board\" (before the "   \
    "move) and \"move\""

static const struct dialect text_dialect = {.name = "text", .has_names = true};
static const struct dialect hinted_dialect = {.name = "hinted", .has_names = true};
static const struct dialect bare_dialect = {.name = "bare", .partial = true};

static bool contains(struct line line, const char *part)
{
    return memmem(line.text, line.length, part, strlen(part)) != NULL;
}

static bool starts_with(struct line line, const char *start)
{
    return *start && line.length >= strlen(start) && memcmp(line.text, start, strlen(start)) == 0;
}

/* Whether every character is a digit or in `others`. */
static bool only(struct line line, const char *others)
{
    for (size_t i = 0; i < line.length; i++)
        if (!isdigit((unsigned char)line.text[i]) && !(line.text[i] && strchr(others, line.text[i])))
            return false;
    return true;
}

static int count_slides(struct line line)
{
    int slides = 0;
    for (size_t i = 0; i + 3 < line.length && i < SNIFFED_BYTES; i++)
        slides += text_starts_slide(line.text + i);
    return slides;
}

/* A game that has not got past its opening is a few placements of small tiles. A date or a number is not. */
static bool is_opening(struct line line)
{
    if (line.length < 4 || !only(line, "ABCDEFabcdef()[]#URLurl"))
        return false;
    return isxdigit((unsigned char)line.text[0]) && strchr("123", line.text[1]) &&
           (!isxdigit((unsigned char)line.text[2]) || strchr("123", line.text[3]) ||
            strchr("123", line.text[4]));
}

/* Above the first game, every line is a banner unless it looks like a game, whole or damaged. */
static bool looks_like_game(struct line line)
{
    return text_find_moves(line.text, line.length) || count_slides(line) >= 2 || is_opening(line);
}

/* Between games, only lines that programs are known to print there are skipped. Any other is a fault. */
static bool can_skip(const struct text_state *state, struct line line)
{
    const bool comment = starts_with(line, "# ") || starts_with(line, "//") || starts_with(line, "```");
    const bool banner = contains(line, "Demo: ") || starts_with(line, state->banner);
    const bool summary = contains(line, "avg = ") || starts_with(line, SUMMARY_HEADINGS) ||
                         (contains(line, "%") && only(line, " \t.%()"));
    return (comment || banner || summary) && !looks_like_game(line);
}

/* How far the line can be read with and without hints. */
static void try_both_ways(struct line line, bool bare, struct turn *turns, size_t reach[2])
{
    for (int hints = 0; hints < 2; hints++) {
        struct log_game game = {.turns = turns,
                                .bytes = line.text,
                                .length = line.length < SNIFFED_BYTES ? line.length : SNIFFED_BYTES};
        text_read_game(&(struct log_format){.hints = hints, .state = &(struct text_state){.bare = bare}},
                       &game);
        reach[hints] += game.syntax ? game.syntax_at : game.length + 1;
    }
}

/* Sets the dialect, the hints and the names from the lines that start at the first game. */
static bool detect_dialect(const char *at, const char *end, struct log_format *format, struct error *error)
{
    AUTO_FREE struct turn *turns = calloc(SNIFFED_BYTES / 2 + 2, sizeof *turns);
    if (!turns)
        return error_no_memory(error);
    struct text_state *state = format->state;
    size_t reach[2] = {0, 0};
    int headed = 0, bare = 0;
    for (int seen = 0; at < end && seen < SNIFFED_LINES;) {
        const struct line line = lines_next(&at, end);
        seen += line.length > 0;
        if (!looks_like_game(line))
            continue;
        const char *moves = text_find_moves(line.text, line.length);
        if (moves && !headed) {
            const char *time = find_last_byte(line.text, '@', moves - line.text);
            snprintf(state->names, sizeof state->names, "%.*s", (int)(time + 1 - line.text), line.text);
        }
        headed += moves != NULL;
        bare += !moves;
        try_both_ways(line, !moves, turns, reach);
    }
    format->hints = reach[1] > reach[0];
    state->bare = bare > headed;
    format->dialect = state->bare ? &bare_dialect : format->hints ? &hinted_dialect : &text_dialect;
    return true;
}

/* Says what a file without games is, to finish the sentence "it is not a game log: ". */
static const char *describe_other_file(const char *start, size_t length)
{
    static const char *const signatures[][2] = {
        {"PK\3\4", "it is a zip archive or an office document; take the log out of it"},
        {"7z\xBC\xAF", "it is a 7z archive; take the log out of it"},
        {"Rar!", "it is a rar archive; take the log out of it"},
        {"\3757zXZ", "it is packed with xz; unpack it, or use gzip"},
        {"BZh", "it is packed with bzip2; unpack it, or use gzip"},
        {"\177ELF", "it is a program; run it with --save=FILE and validate that file"},
        {"\223NUMPY", "it is a NumPy array" SAVE_AS_STEPS},
        {"\211HDF", "it is an HDF5 file" SAVE_AS_STEPS},
        {"PAR1", "it is a Parquet file" SAVE_AS_STEPS},
        {"\200\2", "it is a Python pickle" SAVE_AS_STEPS},
        {"\200\3", "it is a Python pickle" SAVE_AS_STEPS},
        {"\200\4", "it is a Python pickle" SAVE_AS_STEPS},
        {"\200\5", "it is a Python pickle" SAVE_AS_STEPS},
        {"%PDF", "it is a PDF"},
        {"{\\rtf", "it is rich text; save it as plain text"},
    };
    const struct line whole = {start, length};
    if (starts_with(whole, "PK") && contains(whole, ".npy"))
        return "it is an archive of NumPy arrays" SAVE_AS_STEPS;
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (starts_with(whole, signatures[i][0]))
            return signatures[i][1];
    if (length > TAR_MAGIC_AT &&
        starts_with((struct line){start + TAR_MAGIC_AT, length - TAR_MAGIC_AT}, "ustar"))
        return "it is a tar archive; take the log out of it";
    if (memchr(start, '\0', length))
        return "it is binary data of another kind, or UTF-16 with no byte order mark; save text as UTF-8";
    if (contains(whole, "avg = "))
        return "it is the summary that a program prints; the games are in the file that --save=FILE writes";
    if (length < POSITION_BYTES && only(whole, " \t\r\n,.|+-[]") && strpbrk(start, "1234"))
        return "it has only numbers, like a saved position; a log needs every move too" SAVE_AS_STEPS;
    return "no line looks like a game (player:environment@time|moves|winner@time) or like bare moves "
           "(11D1#L61). If it is a table of boards and moves, give it a header and name its columns with "
           "--field";
}

/* Moves chunk->start to the first game, if the chunk has one. */
static bool skip_banner(struct log_reader *reader, struct log_chunk *chunk)
{
    struct text_state *state = reader->format.state;
    const char *at = chunk->bytes.data, *end = at + chunk->bytes.length;
    while (at < end) {
        const struct line line = lines_next(&at, end);
        if (looks_like_game(line))
            return true;
        chunk->start = at - chunk->bytes.data;
        reader->lines_before++;
        if (line.length && !reader->banner_lines++) {
            reader->first_banner_line = reader->lines_before;
            snprintf(state->banner, sizeof state->banner, "%.*s", (int)line.length, line.text);
        }
    }
    return false;
}

static bool open_text(struct log_reader *reader, struct error *error)
{
    struct log_chunk *chunk = &reader->first;
    const char *other = NULL;
    while (reader->offset <= BANNER_LIMIT && log_reader_read_chunk(reader, chunk, error)) {
        const char *start = chunk->bytes.data;
        const size_t early = chunk->bytes.length < 4096 ? chunk->bytes.length : 4096;
        other = other ? other : describe_other_file(start, early);
        /* Enough binary data has something like a game in it. */
        if (!chunk->offset && memchr(start, '\0', early < 256 ? early : 256) &&
            !text_find_moves(start, strnlen(start, early)))
            break;
        if (skip_banner(reader, chunk))
            return detect_dialect(start + chunk->start, start + chunk->bytes.length, &reader->format, error);
    }
    if (reader->failed)
        return false;
    if (!other || (reader->lines_before && !reader->banner_lines))
        return error_set(error, "it is empty, so there are no games to check");
    return error_set(error, "it is not a game log: %s", other);
}

static bool next_game(struct log_cursor *cursor, struct turn *turns, struct log_game *game)
{
    while (lines_start_game(cursor, turns, game)) {
        const struct line line = {game->bytes, game->length};
        text_read_game(cursor->format, game);
        if (!game->syntax || !can_skip(cursor->format->state, line))
            return true;
        if (!cursor->skipped_lines++)
            cursor->first_skipped_line = cursor->lines;
    }
    return false;
}

static struct log_place locate(const struct log_format *format, const struct log_chunk *chunk,
                               const struct log_game *game, uint32_t move)
{
    return lines_locate(chunk, game, move ? text_move_offset(format, game, move) : game->syntax_at);
}

/* Any text may come above the first game, so the first bytes cannot rule a log out. open_text does that. */
static bool recognize(const char *start, size_t length)
{
    (void)start;
    (void)length;
    return true;
}

const struct log_parser text_parser = {
    .state_size = sizeof(struct text_state),
    .recognize = recognize,
    .open = open_text,
    .split = lines_split,
    .next_game = next_game,
    .locate = locate,
};
