#include "judge/referee/protocol.h"

#include <inttypes.h>
#include <strings.h>

#include "validator/support/format.h"

enum {
    QUESTION_SIZE = 128 /* all but the bag */
};

void protocol_write_greeting(struct strbuf *out, const struct rules *rules, enum agent_role role)
{
    strbuf_printf(out, "tilejudge %d %s ", PROTOCOL_VERSION, role == AGENT_PLAYER ? "player" : "adversary");
    for (const char *at = rules->spec.name; *at; at++)
        strbuf_add_char(out, (unsigned char)*at <= ' ' ? '_' : *at);
    strbuf_printf(out, " %d %d\n", rules->spec.rows, rules->spec.columns);
}

static char *put_number(char *out, uint64_t number)
{
    char *end = out + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    format_digits_before(end, number);
    return end;
}

static char *put_set(char *out, uint64_t set)
{
    for (; set; set &= set - 1)
        *out++ = BASE36_DIGITS[__builtin_ctzll(set)];
    return out;
}

static char hint_symbol(int hint)
{
    return "-123+"[hint];
}

void protocol_write_count(struct strbuf *out, size_t lines)
{
    char text[24], *end = put_number(text, lines);
    *end++ = '\n';
    strbuf_add(out, text, end - text);
}

/* The bag less the tile that is due. At a game's first tile, which is still open, that is the whole bag. */
static void add_hints(struct strbuf *out, const struct live_game *game)
{
    const struct rules *rules = game->rules;
    if (!rules_have_hints(rules) || rules->spec.chooser != CHOOSER_ADVERSARY) {
        strbuf_add_char(out, hint_symbol(game->drawn.hint));
        return;
    }
    const uint64_t tiles = live_game_tiles(game);
    const int tile = __builtin_ctzll(tiles);
    struct supply supply = game->position.supply;
    if (game->position.hint || tiles == UINT64_C(1) << tile)
        supply_take(rules, &supply, tile);
    for (int hint = 1; hint < HINT_BONUS; hint++)
        for (uint32_t left = supply_weight(rules, &supply, hint); left; left--) {
            strbuf_add_char(out, hint_symbol(hint));
            if (rules->spec.draw != DRAW_BAG)
                break;
        }
    if (live_game_hints(game, tile) >> HINT_BONUS & 1)
        strbuf_add_char(out, hint_symbol(HINT_BONUS));
}

/* board_write_digits, all cells at once. It needs room for a full board. */
static char *put_board(char *out, const struct live_game *game)
{
    signed char __attribute__((vector_size(BOARD_CELLS))) cells;
    memcpy(&cells, &game->position.board, sizeof cells);
    cells += '0' + ((cells > 9) & ('A' - '9' - 1));
    memcpy(out, &cells, sizeof cells);
    return out + game->rules->cells;
}

static char *put_slides(char *out, unsigned legal)
{
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        *out = DIRECTION_LETTERS[direction];
        out += legal >> direction & 1;
    }
    return out;
}

static char *put_game(char *out, const struct live_game *game)
{
    out = put_number(out, game->setup.number);
    *out++ = ' ';
    out = put_board(out, game);
    *out++ = ' ';
    return out;
}

void protocol_write_question(struct strbuf *out, const struct live_game *game)
{
    const struct position *position = &game->position;
    if (!strbuf_reserve(out, QUESTION_SIZE))
        return;
    char *at = put_game(out->data + out->length, game);
    if (!position_tile_is_due(position)) {
        *at++ = hint_symbol(position->hint);
        *at++ = ' ';
        at = put_slides(at, game->slides.legal);
        *at++ = '\n';
        strbuf_set_length(out, at - out->data);
        return;
    }
    *at++ = (DIRECTION_LETTERS "-")[position->last_slide];
    *at++ = ' ';
    at = put_set(at, position->landing);
    *at++ = ' ';
    at = put_set(at, live_game_tiles(game));
    *at++ = ' ';
    strbuf_set_length(out, at - out->data);
    add_hints(out, game);
    strbuf_add_char(out, '\n');
}

/* To the line that was just written. */
static void add_field(struct strbuf *out, uint64_t number)
{
    if (!out->length || !strbuf_reserve(out, QUESTION_SIZE))
        return;
    out->data[out->length - 1] = ' ';
    char *at = put_number(out->data + out->length, number);
    *at++ = '\n';
    strbuf_set_length(out, at - out->data);
}

void protocol_add_score(struct strbuf *out, const struct live_game *game)
{
    add_field(out, position_score(game->rules, &game->position));
}

void protocol_write_result(struct strbuf *out, const struct live_game *game)
{
    char text[QUESTION_SIZE];
    strbuf_add(out, text, put_game(text, game) - text);
    strbuf_printf(out, "- - %" PRIu64 "\n", position_score(game->rules, &game->position));
}

void protocol_write_phase(struct strbuf *out, const struct live_game *game)
{
    if (game->setup.samples_left)
        strbuf_printf(out, "train %" PRIu64 "\n", game->setup.samples_left);
    else
        strbuf_add_text(out, "test\n");
}

void protocol_write_step(struct strbuf *out, const struct live_game *game)
{
    if (game->over) {
        char text[QUESTION_SIZE];
        strbuf_add(out, text, put_game(text, game) - text);
        strbuf_printf(out, "%c %s\n", game->cut_off ? hint_symbol(game->position.hint) : '-',
                      game->cut_off ? "cut" : "-");
    } else {
        protocol_write_question(out, game);
    }
    add_field(out, position_score(game->rules, &game->position));
    add_field(out, game->last_reward);
}

/* Drops the word, case aside, and the blanks after it. */
static bool take_word(struct line *line, const char *word)
{
    size_t length = strlen(word);
    if (line->length < length || strncasecmp(line->text, word, length) != 0)
        return false;
    while (length < line->length && (line->text[length] == ' ' || line->text[length] == '\t'))
        length++;
    *line = (struct line){line->text + length, line->length - length};
    return true;
}

static bool take_option(struct line *line, const char *word, bool *option)
{
    if (*option)
        return false;
    *option = take_word(line, word);
    return *option;
}

bool protocol_read_ready(struct line line, struct protocol_options *options)
{
    *options = (struct protocol_options){0};
    if (!take_word(&line, "ready"))
        return false;
    while (take_option(&line, "results", &options->results) ||
           take_option(&line, "scores", &options->scores) ||
           take_option(&line, "training", &options->training))
        continue;
    options->results |= options->training;
    options->scores |= options->training;
    return !line.length;
}

bool protocol_read_stop(struct line line, const struct live_game *game)
{
    return game->setup.samples_left && take_word(&line, "stop") && !line.length;
}

/* Its place among the first `count` symbols, case aside, or else `count`. */
static unsigned find_symbol(char symbol, const char *symbols, unsigned count)
{
    const int upper = symbol >= 'a' && symbol <= 'z' ? symbol - 'a' + 'A' : symbol;
    unsigned found = count;
    for (unsigned i = 0; i < count; i++)
        found = symbols[i] == upper ? i : found;
    return found;
}

bool protocol_read_answer(struct line line, struct live_game *game)
{
    if (!position_tile_is_due(&game->position))
        return line.length == 1 &&
               (game->answer.slide = find_symbol(*line.text, DIRECTION_LETTERS, DIRECTIONS)) < DIRECTIONS;
    const bool hinted = rules_have_hints(game->rules);
    if (line.length != 2U + hinted)
        return false;
    const struct placement placement = {
        .cell = find_symbol(line.text[0], BASE36_DIGITS, BOARD_CELLS),
        .tile = find_symbol(line.text[1], BASE36_DIGITS, TILE_INDICES),
        .hint = hinted ? 1 + find_symbol(line.text[2], "123+", HINT_BONUS) : 0,
    };
    game->answer.placement = placement;
    return placement.cell < BOARD_CELLS && placement.tile < TILE_INDICES && placement.hint <= HINT_BONUS;
}

const char *protocol_answer_form(const struct live_game *game)
{
    if (game->setup.samples_left)
        return "an answer is one letter, U, R, D or L, or the word stop";
    if (!position_tile_is_due(&game->position))
        return "an answer is one letter: U, R, D or L";
    return rules_have_hints(game->rules)
               ? "an answer is three characters, as in E23: the cell, the tile's index and the hint (1, 2, 3 "
                 "or +)"
               : "an answer is two characters, as in E1: the cell and the tile's index";
}
