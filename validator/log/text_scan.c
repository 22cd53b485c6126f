#include "validator/log/text_scan.h"

#include "validator/log/text_avx2.h"
#include "validator/log/text_avx512.h"
#include "validator/support/text.h"

struct scanner {
    const char *at, *end;
    bool hints, bare;
    const char *problem;
};

static const char cut_off[] =
    "the line is cut off: the game has no ending (\"|winner@time\"). Was the file closed, and copied whole?";

/* The value of a base-36 digit in either case; 36 or more for any other character. */
static unsigned digit_value(char c)
{
    const unsigned letter = (unsigned)(c | 0x20) - 'a';
    return text_is_digit(c) ? (unsigned)c - '0' : letter < 26 ? letter + 10 : 36;
}

/* Where the "@" of the "@time" that ends at `end` is; NULL if there is none. */
static const char *find_time(const char *start, const char *end)
{
    while (end > start && (text_is_digit(end[-1]) || end[-1] == '-' || end[-1] == '.'))
        end--;
    return end > start && end[-1] == '@' ? end - 1 : NULL;
}

bool text_starts_slide(const char *at)
{
    return at[0] == '#' && at[1] && strchr("URDLurdl", at[1]) &&
           (at[2] == '[' || at[2] == '(' || (digit_value(at[2]) < BOARD_CELLS && text_is_digit(at[3])));
}

const char *text_find_moves(const char *line, size_t length)
{
    for (const char *at = line, *bar; (bar = memchr(at, '|', line + length - at)); at = bar + 1)
        if (find_time(at, bar))
            return bar + 1;
    return NULL;
}

/*
 * The last nine digits before `end`: enough for a difference of times, which is all that is wanted of them.
 */
static uint32_t read_time(const char *start, const char *end)
{
    uint32_t time = 0;
    for (uint32_t unit = 1; end > start && text_is_digit(end[-1]) && unit < 1000000000; unit *= 10)
        time += (*--end - '0') * unit;
    return time;
}

static bool stop(struct scanner *scanner, const char *at, const char *problem)
{
    scanner->problem = at >= scanner->end ? cut_off : problem;
    scanner->at = at < scanner->end ? at : scanner->end;
    return false;
}

/* Reads "[number]" or "(number)", if it is there. Programs write all sorts of numbers. */
static bool read_bracket(struct scanner *scanner, char open, char close, uint32_t *value)
{
    const char *at = scanner->at;
    *value = 0;
    if (at == scanner->end || *at != open)
        return true;
    const char *const first = ++at;
    uint64_t number = 0;
    for (; at < scanner->end && text_is_digit(*at); at++)
        number = number < REWARD_NOT_WHOLE ? number * 10 + (*at - '0') : number;
    if (at > first && at < scanner->end && *at == '.')
        for (at++; at < scanner->end && *at == '0';)
            at++;
    for (; at < scanner->end && (digit_value(*at) < 36 || *at == '-' || *at == '+' || *at == '.'); at++)
        number = REWARD_NOT_WHOLE;
    if (at == first || at == scanner->end || *at != close)
        return stop(scanner, at,
                    open == '[' ? "a reward is a number in square brackets, as in #L[4]"
                                : "a time is a number in parentheses, as in #L(3)");
    *value = number < REWARD_NOT_WHOLE ? number : REWARD_NOT_WHOLE;
    scanner->at = at + 1;
    return true;
}

static bool read_slide(struct scanner *scanner, struct move *move)
{
    const char *letter = scanner->at + 1;
    const char *found = letter < scanner->end ? memchr(DIRECTION_LETTERS, *letter & ~0x20, DIRECTIONS) : NULL;
    if (!found)
        return stop(scanner, letter, "a slide is #U, #R, #D or #L");
    move->slide = (*found == 'R') * RIGHT + (*found == 'D') * DOWN + (*found == 'L') * LEFT;
    scanner->at += 2;
    return true;
}

static inline bool read_placement(struct scanner *scanner, struct move *move)
{
    const char *at = scanner->at;
    move->slide = NO_SLIDE;
    move->cell = digit_value(at[0]);
    if (move->cell >= BOARD_CELLS)
        return stop(scanner, at,
                    "a move is a slide such as #L, or a placement, which starts with its cell, 0 to F");
    move->tile = at + 1 < scanner->end ? digit_value(at[1]) : 36;
    if (move->tile >= 36)
        return stop(scanner, at + 1, "a placement's cell is followed by its tile's index, 1 to 9 or A to Z");
    move->hint = !scanner->hints ? NO_HINT : at + 2 < scanner->end ? digit_value(at[2]) : 36;
    if (scanner->hints && move->hint > 9)
        return stop(scanner, at + 2,
                    "in this log a placement is a cell, a tile and a hint (1 to 4), and the hint is missing");
    scanner->at += 2 + scanner->hints;
    return true;
}

static inline bool at_move(struct scanner *scanner)
{
    while (scanner->at < scanner->end && (*scanner->at == ' ' || *scanner->at == '\t'))
        scanner->at++;
    return scanner->at < scanner->end && *scanner->at != '|';
}

static inline bool read_move(struct scanner *scanner, struct move *move)
{
    uint32_t time;
    move->reward = 0;
    if (!(*scanner->at == '#' ? read_slide(scanner, move) : read_placement(scanner, move)))
        return false;
    if (*scanner->at != '[' && *scanner->at != '(')
        return true;
    return read_bracket(scanner, '[', ']', &move->reward) && read_bracket(scanner, '(', ')', &time);
}

/* A short cut for the placements that a game starts with, as most programs write them. */
static void read_opening(struct scanner *scanner, struct log_game *game)
{
    const char *at = scanner->at;
    const size_t size = 2 + scanner->hints;
    /* 1 more than the value of each hex digit. */
    static const uint8_t digits[256] = {['0'] = 1, 2,  3,          4,  5,  6,  7,  8,
                                        9,         10, ['A'] = 11, 12, 13, 14, 15, 16};
    for (; game->turn_count < BOARD_CELLS && at + size < scanner->end; at += size) {
        const int cell = digits[(uint8_t)at[0]];
        if (!cell || !text_is_digit(at[1]) || !text_is_digit(at[size - 1]) || at[size] == '[' ||
            at[size] == '(')
            break;
        game->turns[game->turn_count++] =
            (struct turn){0, NO_SLIDE, cell - 1, at[1] - '0', scanner->hints ? at[2] - '0' : NO_HINT};
    }
    game->lone_turns = game->turn_count;
    scanner->at = at;
}

static void read_moves(const struct log_format *format, struct scanner *scanner, struct log_game *game)
{
    read_opening(scanner, game);
    if (format->avx512 && at_move(scanner) && *scanner->at == '#')
        game->turn_count +=
            text_scan_untimed_turns(&scanner->at, format->hints, game->turns + game->turn_count);
    while (at_move(scanner) && game->turn_count <= MOVE_LIMIT) {
        if (format->vector && *scanner->at == '#') {
            game->turn_count += text_scan_turns(&scanner->at, format->hints, game->turns + game->turn_count);
            if (!at_move(scanner))
                return;
        }
        struct move move;
        if (!read_move(scanner, &move))
            return;
        if (move.slide == NO_SLIDE) {
            log_game_add_placement(game, move.cell, move.tile, move.hint);
            if (move.reward && !format->hints && !game->rewarded_placement)
                game->rewarded_placement = log_game_moves(game);
        } else if (scanner->at < scanner->end || scanner->bare) {
            /* A slide at the very end of a line may have lost its reward to the cut. */
            log_game_add_slide(game, move.slide, move.reward);
        }
    }
}

static void read_ending(struct scanner *scanner, const char *moves, struct log_game *game)
{
    const char *time = scanner->at < scanner->end ? find_time(scanner->at, scanner->end) : NULL;
    const char *bar =
        scanner->at < scanner->end ? memchr(scanner->at + 1, '|', scanner->end - scanner->at - 1) : NULL;
    if (bar && text_find_moves(scanner->at + 1, scanner->end - scanner->at - 1)) {
        stop(scanner, scanner->at,
             "another game follows on the same line; each game needs a line of its own");
    } else if (!time || time + 1 == scanner->end) {
        const bool has_time = !time && memchr(scanner->at, '@', scanner->end - scanner->at);
        stop(scanner, has_time ? scanner->at : scanner->end,
             "a game ends with \"|winner@time\", and nothing after it");
    } else if (moves) {
        const uint32_t start_ms = read_time(game->bytes, moves - 1), end_ms = read_time(time, scanner->end);
        game->claimed_ms = end_ms > start_ms ? end_ms - start_ms : 0;
    }
}

void text_read_game(const struct log_format *format, struct log_game *game)
{
    const char *moves = text_find_moves(game->bytes, game->length);
    const struct text_state *state = format->state;
    const bool bare = state->bare;
    struct scanner scanner = {moves ? moves : game->bytes, game->bytes + game->length, format->hints, bare,
                              NULL};
    if (!moves && !bare) {
        const bool cut = strncmp(game->bytes, state->names, strnlen(state->names, game->length)) == 0 &&
                         !memchr(game->bytes, '#', game->length);
        stop(&scanner, cut ? scanner.end : scanner.at,
             "this line is not a game, which starts with \"player:environment@time|\"");
    } else {
        struct log_game read = *game; /* a local, which the stores of turns cannot alias */
        read_moves(format, &scanner, &read);
        *game = read;
        if (!scanner.problem && (!bare || scanner.at < scanner.end))
            read_ending(&scanner, moves, game);
    }
    game->syntax = bare && scanner.problem == cut_off ? "the line is cut off here" : scanner.problem;
    game->syntax_at = scanner.at - game->bytes;
}

size_t text_move_offset(const struct log_format *format, const struct log_game *game, uint32_t move)
{
    const char *moves = text_find_moves(game->bytes, game->length);
    struct scanner scanner = {
        .at = moves ? moves : game->bytes, .end = game->bytes + game->length, .hints = format->hints};
    struct move skipped;
    while (at_move(&scanner) && move > 1 && read_move(&scanner, &skipped))
        move--;
    return scanner.at - game->bytes;
}
