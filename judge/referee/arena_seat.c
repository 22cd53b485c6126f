/*
 * A boxed program in a seat, speaking the course's arena protocol. That sends no boards, so
 * before each question the program is told the moves that it has not seen. One that was started
 * again gets the whole game.
 *
 * It gets one game at a time. The course's framework accepts any number, but gives them all to one agent, so
 * a bag or a hint that a student keeps in the agent would be mixed up between games.
 */
#include <inttypes.h>

#include "judge/referee/arena_line.h"
#include "judge/referee/duel_game.h"
#include "judge/referee/link.h"
#include "judge/referee/own_tiles.h"

#define AGENT_ADVICE                                                                                         \
    "The course's framework has agents only with both of its options: give submission.json "                 \
    "\"arguments\": [\"--shell\", \"--play=\", \"--evil=\"]."

struct arena_seat {
    struct seat seat;
    char agent[ARENA_AGENT_LIMIT + 1];
    bool has_game; /* the running program has accepted a game that is not closed */
    struct own_tiles tiles;
    struct link link;
};

static bool reject(struct arena_seat *own)
{
    link_reject(&own->link);
    return false;
}

static bool take_login(struct arena_seat *own, struct line rest)
{
    struct seat *seat = &own->seat;
    struct arena_login login;
    struct error error;
    if (!arena_read_login(rest, &login, &error)) {
        result_set_verdict(seat->result, VERDICT_WA, "The program could not log in: %s.", error.message);
        return reject(own);
    }
    memcpy(own->agent, login.agent[seat->role], sizeof own->agent);
    if (!*own->agent) {
        result_set_verdict(
            seat->result, VERDICT_WA,
            "The program logged in with no %s: no agent's role starts with \"%c\". " AGENT_ADVICE,
            duel_role_names[seat->role], seat->role == AGENT_PLAYER ? 'p' : 'e');
        return reject(own);
    }
    link_ready(&own->link);
    return true;
}

static bool start(struct arena_seat *own)
{
    struct link *link = &own->link;
    struct error error;
    if (own->seat.role == AGENT_ADVERSARY && !arena_check_rules(own->seat.rules, &error)) {
        own->seat.exhausted = true;
        return result_fail(own->seat.result, VERDICT_WA, "The program must speak the play protocol: %s.",
                           error.message);
    }
    if (!link_start(link))
        return false;
    strbuf_add_text(&link->outgoing, "@ login\n");
    if (!link_send(link, 0))
        return false;
    for (struct line line; link_read(link, &line); link->last_ignored_line = line_quote(line)) {
        const struct arena_line read = arena_line_read(line);
        if (read.kind == ARENA_COMMAND && line_is(read.word, "login"))
            return take_login(own, read.rest);
    }
    return false;
}

/* The first move after the last question is the program's own. */
static void write_unseen_moves(struct arena_seat *own, const struct live_game *game)
{
    const size_t offset = game->sent[own->seat.role];
    arena_write_moves(&own->link.outgoing, game, offset, offset ? 1 : 0);
}

static void write_offer(struct arena_seat *own, const struct live_game *game)
{
    const bool plays = own->seat.role == AGENT_PLAYER;
    strbuf_printf(&own->link.outgoing, "#%" PRIu64 " open %s:%s\n", game->setup.number,
                  plays ? own->agent : "opponent", plays ? "opponent" : own->agent);
}

static void write_question(struct arena_seat *own, struct live_game *game)
{
    write_unseen_moves(own, game);
    game->sent[own->seat.role] = game->log.length;
    strbuf_printf(&own->link.outgoing, "#%" PRIu64 " ?\n", game->setup.number);
}

/* Sends what is queued, and waits for a line of this kind about the game. False if the program has failed. */
static bool await_reply(struct arena_seat *own, const struct live_game *game, enum arena_kind kind,
                        struct line *line)
{
    if (!link_send(&own->link, 1))
        return false;
    while (link_read(&own->link, line)) {
        const struct arena_line read = arena_line_read(*line);
        if (read.kind == ARENA_NOTE && line_is(read.word, "exception")) {
            result_set_verdict(own->seat.result, VERDICT_WA, "The program reported an exception: \"%s\".",
                               line_quote(read.rest).text);
            return reject(own);
        }
        if (*line->text != '#' || read.kind == ARENA_REQUEST)
            continue;
        const bool accepts = read.kind == ARENA_OPEN && line_is(read.rest, "accept");
        if (read.game == game->setup.number && read.kind == kind &&
            (kind == ARENA_MOVE || accepts || line_is(read.rest, "reject"))) {
            own->link.pending--;
            return true;
        }
        if (accepts)
            continue;
        result_set_verdict(
            own->seat.result, VERDICT_WA,
            "The program wrote \"%s\", which answers no question. Each \"#ID ?\" takes one line, "
            "\"#ID MOVE\", and the other side's moves take none.",
            line_quote(*line).text);
        return reject(own);
    }
    return false;
}

static bool offer_game(struct arena_seat *own, struct live_game *game)
{
    struct seat *seat = &own->seat;
    struct line line;
    write_offer(own, game);
    if (!await_reply(own, game, ARENA_OPEN, &line))
        return false;
    if (line_is(arena_line_read(line).rest, "accept"))
        return true;
    result_set_verdict(
        seat->result, VERDICT_WA,
        "The program rejected a game while it had no other game open. The judge offers one game "
        "at a time, and the program must accept it.");
    seat->exhausted = !seat->moves;
    return reject(own);
}

static bool ask_move(struct arena_seat *own, struct live_game *game)
{
    struct line line;
    write_question(own, game);
    if (!await_reply(own, game, ARENA_MOVE, &line))
        return false;
    const bool is_move = arena_read_move(arena_line_read(line).rest, game);
    if (is_move && live_game_allows(game))
        return true;
    char sent[32];
    snprintf(sent, sizeof sent, "#%" PRIu64 " ?\n", game->setup.number);
    link_reject_answer(&own->link, game, sent, line_quote(line).text, is_move ? NULL : arena_move_form(game));
    return false;
}

static bool check_tile(struct arena_seat *own, const struct live_game *game)
{
    struct seat *seat = &own->seat;
    AUTO_STRBUF struct strbuf finding = {0};
    if (!seat->draws_tiles ||
        own_tiles_add(&own->tiles, game->rules, &game->position, game->answer.placement.tile, &finding))
        return true;
    if (finding.failed)
        return result_no_memory(seat->result);
    seat->exhausted = true;
    result_set_verdict(seat->result, VERDICT_WA,
                       "The adversary's %s. It chooses the cell, but must draw the tile at random.",
                       finding.data);
    return reject(own);
}

static size_t ask_program(struct seat *seat, struct live_game *const *games, size_t count)
{
    struct arena_seat *own = (struct arena_seat *)seat;
    (void)count; /* 1, because of `one_game_at_a_time` */
    own->has_game = (own->link.box || start(own)) && (own->has_game || offer_game(own, games[0])) &&
                    ask_move(own, games[0]) && check_tile(own, games[0]);
    seat->moves += own->has_game;
    return own->has_game;
}

static void close_game(struct seat *seat, const struct live_game *game)
{
    struct arena_seat *own = (struct arena_seat *)seat;
    if (!own->has_game || game != seat->current_game)
        return;
    write_unseen_moves(own, game);
    arena_write_close(&own->link.outgoing, game);
    own->has_game = false;
}

static void finish_program(struct seat *seat)
{
    struct arena_seat *own = (struct arena_seat *)seat;
    if (!own->link.box)
        return;
    if (seat->draws_tiles)
        string_list_add(&seat->result->warnings,
                        "Over the arena protocol an adversary draws its own tiles, so the "
                        "seed does not fix them. They were audited against the odds.");
    strbuf_add_text(&own->link.outgoing, "@ exit\n");
    link_finish(&own->link);
}

static void release_program(struct seat *seat)
{
    struct arena_seat *own = (struct arena_seat *)seat;
    link_free(&own->link);
    own_tiles_free(&own->tiles);
}

struct seat *seat_for_arena_program(const struct program *program, const struct rules *rules,
                                    enum agent_role role, struct result *result)
{
    static const struct seat_kind kind = {
        .ask = ask_program, .game_over = close_game, .finish = finish_program, .release = release_program};
    static const struct link_hints hints = {
        .ready = "\"@ login\"",
        .flush = "after every line",
        .owed = "Every \"#ID ?\" takes one line, and so does every \"#ID open\".",
        .not_ready = "It was sent the line \"@ login\", as submission.json names the arena protocol. The "
                     "course's framework speaks that only with the argument --shell.",
    };
    struct arena_seat *own = calloc(1, sizeof *own);
    if (!own) {
        (void)result_no_memory(result);
        return NULL;
    }
    own->seat = (struct seat){&kind,
                              rules,
                              role,
                              result,
                              .name = "program",
                              .one_game_at_a_time = true,
                              .draws_tiles = role == AGENT_ADVERSARY && own_tiles_apply(rules)};
    own->link.seat = &own->seat;
    own->link.program = program;
    own->link.hints = &hints;
    return &own->seat;
}
