#include "judge/referee/arena_line.h"

#include <ctype.h>
#include <inttypes.h>

static struct arena_line read_game_line(struct line line)
{
    const struct line id = line_take_word(&line);
    struct arena_line read = {ARENA_MOVE, .rest = line};
    const struct line word = line_take_word(&line);
    if (id.length == 1 && line_is(word, "open"))
        return (struct arena_line){ARENA_REQUEST, .rest = line};
    if (!line_number((struct line){id.text + 1, id.length - 1}, &read.game) || !word.length)
        return (struct arena_line){.kind = ARENA_GARBLED};
    if (line_is(word, "open") || line_is(word, "close"))
        return (struct arena_line){line_is(word, "open") ? ARENA_OPEN : ARENA_CLOSE, read.game, .rest = line};
    if (line_is(read.rest, "?"))
        read.kind = ARENA_ASK;
    return read;
}

struct arena_line arena_line_read(struct line line)
{
    line = line_trim(line);
    const int mark = line.length ? *line.text : 0;
    if (mark == '#')
        return read_game_line(line);
    if (mark != '@' && mark != '?' && mark != '%')
        return (struct arena_line){.kind = ARENA_CHATTER};
    line = line_trim((struct line){line.text + 1, line.length - 1});
    const struct line word = line_take_word(&line);
    return (struct arena_line){mark == '@' ? ARENA_COMMAND : ARENA_NOTE, .word = word, .rest = line};
}

static bool read_agent(struct line word, struct arena_login *login, struct error *error)
{
    struct line role = word;
    const struct line name = line_take_until(&role, '(');
    if (!name.length || role.length < 2 || role.text[role.length - 1] != ')')
        return error_set(error, "\"%s\" is not AGENT(ROLE), as in mine(player)", line_quote(word).text);
    bool plain = name.length <= ARENA_AGENT_LIMIT;
    for (size_t i = 0; i < name.length; i++)
        plain &= (unsigned char)name.text[i] > ' ' && name.text[i] != ':' && name.text[i] != 0x7F;
    if (!plain)
        return error_set(error, "the agent's name \"%s\" has a colon, a control code or over %d bytes",
                         line_quote(name).text, ARENA_AGENT_LIMIT);
    const int letter = tolower((unsigned char)*role.text);
    char *agent = login->agent[letter == 'p' ? AGENT_PLAYER : AGENT_ADVERSARY];
    if ((letter == 'p' || letter == 'e') && !*agent)
        memcpy(agent, name.text, name.length);
    return true;
}

bool arena_read_login(struct line rest, struct arena_login *login, struct error *error)
{
    *login = (struct arena_login){.password = line_take_word(&rest)};
    login->account = line_take_until(&login->password, '|');
    if (!login->account.length)
        return error_set(error, "the login names no account; it is \"@ login ACCOUNT AGENT(ROLE) ...\"");
    while (rest.length)
        if (!read_agent(line_take_word(&rest), login, error))
            return false;
    return true;
}

/* Spells it as the play protocol does, which differs only in the marks. */
bool arena_read_move(struct line move, struct live_game *game)
{
    const char *text = move.text;
    if (!position_tile_is_due(&game->position))
        return move.length == 2 && *text == '#' && protocol_read_answer((struct line){text + 1, 1}, game);
    if (!rules_have_hints(game->rules))
        return protocol_read_answer(move, game);
    if (move.length != 4 || text[2] != '+' || text[3] < '1' || text[3] > '0' + HINT_BONUS)
        return false;
    return protocol_read_answer((struct line){(const char[]){text[0], text[1], "123+"[text[3] - '1']}, 3},
                                game);
}

const char *arena_move_form(const struct live_game *game)
{
    if (!position_tile_is_due(&game->position))
        return "a slide is due, which is #U, #R, #D or #L";
    return rules_have_hints(game->rules)
               ? "a placement is due, as in F3+2: the cell, the tile's index, + and the hint (1 to 4)"
               : "a placement is due, as in E1: the cell and the tile's index";
}

static void write_move(struct strbuf *out, uint64_t id, const struct live_game *game, char first, char second,
                       int hint)
{
    strbuf_printf(out, "#%" PRIu64 " %c%c", id, first, second);
    if (first != '#' && rules_have_hints(game->rules))
        strbuf_printf(out, "+%d", hint);
    strbuf_add_char(out, '\n');
}

void arena_write_answer(struct strbuf *out, uint64_t id, const struct live_game *game)
{
    const struct placement placement = game->answer.placement;
    if (position_tile_is_due(&game->position))
        write_move(out, id, game, BASE36_DIGITS[placement.cell], BASE36_DIGITS[placement.tile],
                   placement.hint);
    else
        write_move(out, id, game, '#', DIRECTION_LETTERS[game->answer.slide], 0);
}

static bool is_move(const char *at)
{
    return *at && *at != '|';
}

static const char *next_move(const char *at)
{
    return at[2] == '[' ? strchr(at, ']') + 1 : at + 2;
}

/* A log has no hints, but each is the next tile that was placed. */
static int hint_after(const struct live_game *game, const char *at)
{
    do
        at = next_move(at);
    while (*at == '#');
    return is_move(at) ? supply_hint((int)(strchr(BASE36_DIGITS, at[1]) - BASE36_DIGITS))
                       : game->position.hint;
}

void arena_write_moves(struct strbuf *out, const struct live_game *game, size_t offset, size_t known)
{
    out->failed |= game->log.failed;
    if (game->log.failed)
        return;
    const char *at = offset ? game->log.data + offset : strchr(game->log.data, '|') + 1;
    for (size_t i = 0; is_move(at); at = next_move(at), i++)
        if (i >= known)
            write_move(out, game->setup.number, game, at[0], at[1], hint_after(game, at));
}

void arena_write_close(struct strbuf *out, const struct live_game *game)
{
    strbuf_printf(out, "#%" PRIu64 " close ", game->setup.number);
    if (game->forfeiter)
        strbuf_printf(out, "forfeit=%s\n", game->forfeiter == game->setup.player ? "player" : "adversary");
    else if (!game->over)
        strbuf_add_text(out, "cancelled\n");
    else
        strbuf_printf(out, "score=%" PRIu64 "\n", position_score(game->rules, &game->position));
}

bool arena_check_rules(const struct rules *rules, struct error *error)
{
    if (rules->spec.chooser == CHOOSER_RANDOM)
        return error_set(error, "the rules %s have no adversary; use 2048-duel, 2584-duel or threes-duel",
                         rules->spec.name);
    return rules->spec.chooser == CHOOSER_ADVERSARY || !rules_have_hints(rules) ||
           error_set(error,
                     "under the rules %s the judge draws the hints, which the arena protocol cannot "
                     "tell an adversary",
                     rules->spec.name);
}
