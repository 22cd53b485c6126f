#include "validator/log/lines.h"

#include <ctype.h>

#include "validator/log/text.h"
#include "validator/support/cleanup.h"

enum {
    SNIFFED_LINES = 32,
    SNIFFED_BYTES = 4096, /* of each */
    TAR_MAGIC_AT = 257,
};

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

/* The slides that a reward, a time or a placement follows. */
static int count_slides(struct line line)
{
    int slides = 0;
    for (size_t i = 0; i + 3 < line.length && i < SNIFFED_BYTES; i++) {
        const char *at = line.text + i;
        slides += at[0] == '#' && at[1] && strchr("URDLurdl", at[1]) &&
                  (at[2] == '[' || at[2] == '(' ||
                   (isxdigit((unsigned char)at[2]) && isdigit((unsigned char)at[3])));
    }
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

bool lines_look_like_game(struct line line)
{
    return text_find_moves(line.text, line.length) || count_slides(line) >= 2 || is_opening(line);
}

bool lines_are_chatter(const struct log_format *format, struct line line)
{
    const bool comment = starts_with(line, "# ") || starts_with(line, "//") || starts_with(line, "```");
    const bool banner = contains(line, "Demo: ") || starts_with(line, format->banner);
    const bool summary = contains(line, "avg = ") || (contains(line, "%") && only(line, " \t.%()"));
    return (comment || banner || summary) && !lines_look_like_game(line);
}

/* How far the line can be read with and without hints. */
static void try_both_ways(struct line line, enum dialect dialect, struct turn *turns, size_t reach[2])
{
    for (int hints = 0; hints < 2; hints++) {
        struct log_game game = {.turns = turns,
                                .bytes = line.text,
                                .length = line.length < SNIFFED_BYTES ? line.length : SNIFFED_BYTES};
        text_read_game(&(struct log_format){.dialect = dialect, .hints = hints}, &game);
        reach[hints] += game.syntax ? game.syntax_at : game.length + 1;
    }
}

bool lines_detect_dialect(const char *at, const char *end, struct log_format *format, struct error *error)
{
    AUTO_FREE struct turn *turns = calloc(SNIFFED_BYTES / 2 + 2, sizeof *turns);
    if (!turns)
        return error_no_memory(error);
    size_t reach[2] = {0, 0};
    int headed = 0, bare = 0;
    for (int seen = 0; at < end && seen < SNIFFED_LINES;) {
        const struct line line = lines_next(&at, end);
        seen += line.length > 0;
        if (!lines_look_like_game(line))
            continue;
        const char *moves = text_find_moves(line.text, line.length);
        if (moves && !headed) {
            const char *time = memrchr(line.text, '@', moves - line.text);
            snprintf(format->names, sizeof format->names, "%.*s", (int)(time + 1 - line.text), line.text);
        }
        headed += moves != NULL;
        bare += !moves;
        try_both_ways(line, moves ? DIALECT_TEXT : DIALECT_BARE, turns, reach);
    }
    format->hints = reach[1] > reach[0];
    format->dialect = bare > headed ? DIALECT_BARE : format->hints ? DIALECT_HINTED : DIALECT_TEXT;
    return true;
}

const char *lines_describe_other(const char *start, size_t length)
{
    static const char *const signatures[][2] = {
        {"PK\3\4", "it is a zip archive or an office document; take the log out of it"},
        {"7z\xBC\xAF", "it is a 7z archive; take the log out of it"},
        {"Rar!", "it is a rar archive; take the log out of it"},
        {"\3757zXZ", "it is packed with xz; unpack it, or use gzip"},
        {"BZh", "it is packed with bzip2; unpack it, or use gzip"},
        {"\177ELF", "it is a program; run it with --save=FILE and validate that file"},
        {"%PDF", "it is a PDF"},
        {"{\\rtf", "it is rich text; save it as plain text"},
    };
    const struct line whole = {start, length};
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
    return "no line looks like a game (player:environment@time|moves|winner@time) or like bare moves "
           "(11D1#L61)";
}
