/*
 * A boxed program in a seat, speaking the course's arena protocol. That sends no boards, so
 * before each question the program is told the moves that it has not seen. One that was started
 * again gets the whole game.
 *
 * A game is offered first, and its moves are sent only once it is accepted. A program that rejects one shows
 * how many games it can hold. From then on, its other games wait until one of those closes.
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
    struct own_tiles tiles;
    struct link link;
};

/* Answers may come in any order. They are judged in the order asked, so that a failure is the first's. */
struct reply {
    enum {
        REPLY_OWED,
        REPLY_MOVE,
        REPLY_MALFORMED,
        REPLY_NONE, /* none is due, or the offer is answered */
    } kind;
    struct quote line;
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
    own->seat.run++;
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
    const size_t offset = game->sent[own->seat.role].offset;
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
    game->sent[own->seat.role].offset = game->log.length;
    strbuf_printf(&own->link.outgoing, "#%" PRIu64 " ?\n", game->setup.number);
}

static void take_acceptance(struct seat *seat, struct live_game *game, bool accepted)
{
    if (accepted) {
        game->sent[seat->role] = (struct sent_moves){.run = seat->run};
        seat->open_games++;
    } else {
        seat->most_games = seat->open_games;
    }
}

/* Stores a line as the reply for its game: to an offer, or else to a question. False if it ends the program.
 */
static bool take_line(struct arena_seat *own, struct line line, struct live_game *const *games,
                      struct reply *replies, size_t count)
{
    const struct arena_line read = arena_line_read(line);
    if (read.kind == ARENA_NOTE && line_is(read.word, "exception")) {
        result_set_verdict(own->seat.result, VERDICT_WA, "The program reported an exception: \"%s\".",
                           line_quote(read.rest).text);
        return reject(own);
    }
    if (*line.text != '#' || read.kind == ARENA_REQUEST)
        return true;
    const bool accepts = read.kind == ARENA_OPEN && line_is(read.rest, "accept");
    const bool rejects = read.kind == ARENA_OPEN && line_is(read.rest, "reject");
    for (size_t i = 0; i < count; i++) {
        if (games[i]->setup.number != read.game || replies[i].kind != REPLY_OWED)
            continue;
        if (seat_holds(&own->seat, games[i]) ? read.kind != ARENA_MOVE : !accepts && !rejects)
            break;
        own->link.pending--;
        if (read.kind == ARENA_OPEN) {
            take_acceptance(&own->seat, games[i], accepts);
            replies[i].kind = REPLY_NONE;
            return true;
        }
        replies[i].kind = arena_read_move(read.rest, games[i]) ? REPLY_MOVE : REPLY_MALFORMED;
        if (replies[i].kind != REPLY_MOVE || !live_game_allows(games[i]))
            replies[i].line = line_quote(line);
        return true;
    }
    if (accepts)
        return true;
    result_set_verdict(own->seat.result, VERDICT_WA,
                       "The program wrote \"%s\", which answers no question. Each \"#ID ?\" takes one line, "
                       "\"#ID MOVE\", and the other side's moves take none.",
                       line_quote(line).text);
    return reject(own);
}

static bool await_reply(struct arena_seat *own, struct live_game *const *games, struct reply *replies,
                        size_t count, size_t index)
{
    for (struct line line; replies[index].kind == REPLY_OWED;)
        if (!link_read(&own->link, &line) || !take_line(own, line, games, replies, count))
            return false;
    return true;
}

/* Offers the games that the program does not hold, as far as it has room. */
static bool offer_games(struct arena_seat *own, struct live_game *const *games, struct reply *replies,
                        size_t count)
{
    struct seat *seat = &own->seat;
    size_t offers = 0;
    for (size_t i = 0; i < count; i++) {
        const bool offered = !seat_holds(seat, games[i]) &&
                             (!seat->most_games || seat->open_games + offers < seat->most_games);
        replies[i].kind = offered ? REPLY_OWED : REPLY_NONE;
        offers += offered;
        if (offered)
            write_offer(own, games[i]);
    }
    if (!offers)
        return true;
    if (!link_send(&own->link, offers))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!await_reply(own, games, replies, count, i))
            return false;
    if (seat->open_games)
        return true;
    result_set_verdict(
        seat->result, VERDICT_WA,
        "The program rejected a game while it had no other game open. It may reject a game only "
        "until one of its games closes.");
    seat->exhausted = !seat->moves;
    return reject(own);
}

static bool check_reply(struct arena_seat *own, const struct live_game *game, const struct reply *reply)
{
    if (reply->kind == REPLY_MOVE && live_game_allows(game))
        return true;
    char sent[32];
    snprintf(sent, sizeof sent, "#%" PRIu64 " ?\n", game->setup.number);
    link_reject_answer(&own->link, game, sent, reply->line.text,
                       reply->kind == REPLY_MOVE ? NULL : arena_move_form(game));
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

static size_t ask_games(struct arena_seat *own, struct live_game *const *games, size_t count)
{
    struct link *link = &own->link;
    struct reply replies[BATCH_LIMIT];
    if ((!link->box && !start(own)) || !offer_games(own, games, replies, count))
        return 0;
    size_t questions = 0;
    for (size_t i = 0; i < count; i++) {
        games[i]->deferred = !seat_holds(&own->seat, games[i]);
        replies[i].kind = games[i]->deferred ? REPLY_NONE : REPLY_OWED;
        questions += !games[i]->deferred;
        if (!games[i]->deferred)
            write_question(own, games[i]);
    }
    if (questions && !link_send(link, questions))
        return 0;
    for (size_t done = 0; done < count; done++) {
        if (games[done]->deferred)
            continue;
        if (!await_reply(own, games, replies, count, done) || !check_reply(own, games[done], &replies[done]))
            return done;
        if (!check_tile(own, games[done]))
            return 0;
        own->seat.moves++;
    }
    return count;
}

static size_t ask_program(struct seat *seat, struct live_game *const *games, size_t count)
{
    const size_t done = ask_games((struct arena_seat *)seat, games, count);
    if (done < count)
        seat->open_games = 0;
    return done;
}

static void close_game(struct seat *seat, const struct live_game *game)
{
    struct arena_seat *own = (struct arena_seat *)seat;
    if (!own->link.box || !seat_holds(seat, game))
        return;
    write_unseen_moves(own, game);
    arena_write_close(&own->link.outgoing, game);
    seat->open_games--;
}

static void withdraw_game(struct seat *seat, struct live_game *game)
{
    strbuf_printf(&((struct arena_seat *)seat)->link.outgoing, "#%" PRIu64 " close cancelled\n",
                  game->setup.number);
    game->sent[seat->role] = (struct sent_moves){0};
    seat->open_games--;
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
    static const struct seat_kind kind = {.ask = ask_program,
                                          .game_over = close_game,
                                          .finish = finish_program,
                                          .release = release_program,
                                          .withdraw = withdraw_game};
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
                              .draws_tiles = role == AGENT_ADVERSARY && own_tiles_apply(rules)};
    own->link.seat = &own->seat;
    own->link.program = program;
    own->link.hints = &hints;
    return &own->seat;
}
