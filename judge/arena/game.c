/*
 * One game in the arena: who must answer, the clock, and how it ends.
 *
 * Moves, legality, logs and forfeits are those of judge/referee/live_game.h, but referee_play is not used. It
 * plays a list of games in fixed batches, and waits for each seat in turn, so that a seed always gives the
 * same games. In the arena, games and clients come and go at any time, and no game may wait for another's
 * client.
 *
 * A client that has other games may reject one. That game is closed for both sides, and waits until neither
 * has as many games as it had when it last rejected one. So no client holds a game that its opponent does
 * not.
 */
#include "judge/arena/state.h"

#include <inttypes.h>
#include <stdarg.h>

#include "validator/log/writer.h"
#include "validator/support/format.h"
#include "validator/support/suggest.h"

enum {
    TIMEOUT_LIMIT = 3 /* in a row, with no answer in time between them */
};

static uint64_t number_of(const struct arena_game *game)
{
    return game->live.setup.number;
}

/* A client that takes both roles hears of everything once. */
static struct client *listener_of(const struct arena_game *game, enum agent_role role)
{
    struct client *client = game->side[role].client;
    return role == AGENT_ADVERSARY && client == game->side[AGENT_PLAYER].client ? NULL : client;
}

static void owe(struct side *side, int what)
{
    struct client *client = side->client;
    side->owes = what;
    side->next_owed = NULL;
    if (client->first_owed) {
        client->last_owed->next_owed = side;
    } else {
        client->first_owed = side;
        client->clock_start = -1;
    }
    client->last_owed = side;
}

static void release(const struct arena *arena, struct side *side)
{
    struct client *client = side->client;
    struct side **link = &client->first_owed, *before = NULL;
    for (; *link != side; link = &(*link)->next_owed)
        before = *link;
    *link = side->next_owed;
    if (client->last_owed == side)
        client->last_owed = before;
    side->owes = OWES_NOTHING;
    if (before)
        return;
    if (client->clock_start >= 0)
        side->seconds_left -= arena->now - client->clock_start;
    client->clock_start = -1;
}

static void withdraw(const struct arena *arena, struct side *side)
{
    release(arena, side);
    side->client->withdrawn++;
    side->client->withdrawn_time = arena->now;
}

static void announce_end(const struct arena_game *game, struct client *client)
{
    const struct live_game *live = &game->live;
    const char *player = game->side[AGENT_PLAYER].name.text,
               *adversary = game->side[AGENT_ADVERSARY].name.text;
    if (live->forfeiter || game->cancelled)
        client_send_line(client, "%% game %" PRIu64 " %s:%s %s%s: %s", number_of(game), player, adversary,
                         live->forfeiter ? "forfeited by " : "called off",
                         live->forfeiter ? live->forfeiter->name : "", strbuf_text(&live->reason));
    else
        client_send_line(client, "%% game %" PRIu64 " %s:%s score %" PRIu64 ", largest tile %" PRIu64,
                         number_of(game), player, adversary, position_score(live->rules, &live->position),
                         rules_face(live->rules, board_max_tile(&live->position.board)));
}

/* Returns whether the client knew of the game. */
static bool end_offer(struct side *side)
{
    if (side->offer == OFFER_NONE)
        return false;
    side->client->offered_games--;
    side->client->accepted_games -= side->offer == OFFER_ACCEPTED;
    side->client->closed_games += side->offer == OFFER_ACCEPTED || side->owes;
    side->offer = OFFER_NONE;
    return true;
}

static void close_game(struct arena *arena, struct arena_game *game)
{
    struct client *requester = game->series->requester;
    for (int role = 0; role < DUEL_ROLES; role++) {
        struct client *client = listener_of(game, role);
        const bool offered = end_offer(&game->side[role]);
        if (game->side[role].owes)
            withdraw(arena, &game->side[role]);
        if (offered && game->cancelled)
            client_send_line(client, "#%" PRIu64 " close cancelled", number_of(game));
        else if (offered)
            arena_write_close(&client->wire.out, &game->live);
        announce_end(game, client);
        requester = requester == client ? NULL : requester;
    }
    announce_end(game, requester);
    game->side[AGENT_PLAYER].client = game->side[AGENT_ADVERSARY].client = NULL;
    arena->games_to_sweep = true;
}

static void PRINTF_LIKE(4)
    forfeit(struct arena *arena, struct side *side, enum verdict verdict, const char *format, ...)
{
    char reason[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    live_game_forfeit(&side->game->live, &side->seat, verdict, reason);
    close_game(arena, side->game);
}

static void cancel(struct arena *arena, struct arena_game *game, const char *reason)
{
    game->cancelled = game->live.over = true;
    strbuf_add_text(&game->live.reason, reason);
    log_write_end(&game->live.log, "nobody", 0);
    close_game(arena, game);
}

static void ask(struct arena *arena, struct arena_game *game)
{
    const struct live_game *live = &game->live;
    const enum agent_role role = live_game_turn(live);
    struct side *side = &game->side[role];
    if (side->client) {
        strbuf_printf(&side->client->wire.out, "#%" PRIu64 " ?\n", number_of(game));
        owe(side, OWES_MOVE);
        return;
    }
    game->request =
        (struct move_request){side->builtin,
                              live->position,
                              live->slides,
                              live->drawn,
                              role == AGENT_ADVERSARY ? live->adversary_random : live->player_random,
                              .owner = game};
    game->thinking = true;
    builtin_pool_ask(arena->builtin_pool, &game->request);
}

/* Makes the legal move in live.answer. */
static void make_move(struct arena *arena, struct arena_game *game)
{
    const bool placing = position_tile_is_due(&game->live.position);
    struct client *other = game->side[placing ? AGENT_PLAYER : AGENT_ADVERSARY].client;
    if (other && game->side[AGENT_PLAYER].client != game->side[AGENT_ADVERSARY].client)
        arena_write_answer(&other->wire.out, number_of(game), &game->live);
    live_game_move(&game->live);
    if (game->live.over)
        close_game(arena, game);
    else
        ask(arena, game);
}

static void seat_side(struct arena *arena, struct arena_game *game, enum agent_role role)
{
    struct side *side = &game->side[role];
    *side = (struct side){game, game->series->name[(game->index + role) % 2],
                          .seconds_left = arena->spec.reserve_seconds};
    side->builtin = suggest_find(side->name.text, builtin_pool_names(arena->builtin_pool));
    side->client = client_find(arena, side->name.text);
    if (side->client && !*side->client->agent[role])
        side->client = NULL;
    side->seat.name = side->name.text;
    side->seat.draws_tiles = role == AGENT_ADVERSARY && side->client && own_tiles_apply(arena->spec.rules);
}

static void invite(struct arena_game *game, enum agent_role role)
{
    struct client *client = listener_of(game, role);
    if (!client)
        return;
    strbuf_printf(&client->wire.out, "#%" PRIu64 " open ", number_of(game));
    for (int named = 0; named < DUEL_ROLES; named++) {
        const bool own = game->side[named].client == client;
        strbuf_printf(&client->wire.out, "%s%s%c", own ? "" : "$",
                      own ? client->agent[named] : game->side[named].name.text, named ? '\n' : ':');
    }
    owe(&game->side[role], OWES_ACCEPT);
    game->side[role].offer = OFFER_SENT;
    game->side[role].closed_at_offer = client->closed_games;
    client->offered_games++;
}

static void postpone(struct arena *arena, struct arena_game *game)
{
    for (int role = 0; role < DUEL_ROLES; role++)
        if (end_offer(&game->side[role]))
            client_send_line(game->side[role].client, "#%" PRIu64 " close cancelled", number_of(game));
    game->rejected = false;
    game->waiting = arena->games_to_sweep = true;
}

static void go_on_if_answered(struct arena *arena, struct arena_game *game)
{
    if (game->side[AGENT_PLAYER].owes || game->side[AGENT_ADVERSARY].owes)
        return;
    if (game->rejected)
        postpone(arena, game);
    else
        ask(arena, game);
}

static bool has_room(const struct client *client)
{
    return !client || !client->most_games || client->offered_games < client->most_games;
}

static void offer_if_room(struct arena *arena, struct arena_game *game)
{
    game->waiting =
        !has_room(game->side[AGENT_PLAYER].client) || !has_room(game->side[AGENT_ADVERSARY].client);
    if (game->waiting)
        return;
    invite(game, AGENT_PLAYER);
    invite(game, AGENT_ADVERSARY);
    go_on_if_answered(arena, game);
}

void game_open(struct arena *arena, struct pair_series *series)
{
    struct arena_game *game = calloc(1, sizeof *game);
    if (!game) {
        arena_out_of_memory(arena);
        return;
    }
    game->series = series;
    game->index = series->begun++;
    game->next = arena->games;
    arena->games = game;
    struct side *sides = game->side;
    seat_side(arena, game, AGENT_PLAYER);
    seat_side(arena, game, AGENT_ADVERSARY);
    const uint64_t number = ++arena->games_begun;
    live_game_begin(&game->live, arena->spec.rules,
                    &(struct game_setup){&sides[AGENT_PLAYER].seat, &sides[AGENT_ADVERSARY].seat, number,
                                         arena->seed, .stream = number});
    for (int role = 0; role < DUEL_ROLES; role++)
        if (!sides[role].client && sides[role].builtin < 0) {
            forfeit(arena, &sides[role], VERDICT_RTE, "it was not connected");
            return;
        }
    offer_if_room(arena, game);
}

static void take_acceptance(struct arena *arena, struct side *side, const struct arena_line *line)
{
    struct arena_game *game = side->game;
    struct client *client = side->client;
    /* It answers in order, so a game that has closed since the offer was still open when it read that. */
    const bool was_busy = client->accepted_games || client->closed_games != side->closed_at_offer;
    if (line->kind == ARENA_OPEN && line_is(line->rest, "accept")) {
        side->offer = OFFER_ACCEPTED;
        client->accepted_games++;
        go_on_if_answered(arena, game);
    } else if (line->kind == ARENA_OPEN && line_is(line->rest, "reject") && was_busy) {
        client->most_games = client->accepted_games ?: 1;
        end_offer(side);
        game->rejected = true;
        go_on_if_answered(arena, game);
    } else if (game->series->in_league) {
        forfeit(arena, side, VERDICT_WA, "it did not accept the game");
    } else {
        snprintf(game->series->end_reason, sizeof game->series->end_reason, "%s did not accept a game",
                 side->name.text);
        cancel(arena, game, game->series->end_reason);
    }
}

static void take_move(struct arena *arena, struct side *side, const struct arena_line *line)
{
    struct live_game *live = &side->game->live;
    struct client *client = side->client;
    const uint32_t move = live->position.moves + 1;
    AUTO_STRBUF struct strbuf why = {0};
    side->seconds_left += 1 / arena->spec.moves_per_second;
    if (line->kind != ARENA_MOVE || !arena_read_move(line->rest, live)) {
        forfeit(arena, side, VERDICT_WA, "move %" PRIu32 " is \"%s\", but %s", move,
                line_quote(line->rest).text, arena_move_form(live));
    } else if (!live_game_allows(live)) {
        live_game_explain(&why, live);
        forfeit(arena, side, VERDICT_WA, "move %" PRIu32 " is \"%s\": %s", move, line_quote(line->rest).text,
                strbuf_text(&why));
    } else if (!side->seat.draws_tiles || own_tiles_add(&client->tiles, live->rules, &live->position,
                                                        live->answer.placement.tile, &why)) {
        make_move(arena, side->game);
    } else if (why.failed) {
        arena_out_of_memory(arena);
    } else {
        forfeit(arena, side, VERDICT_WA, "its %s", why.data);
        client_disconnect(arena, client, "the adversary's %s", why.data);
    }
}

static void time_out(struct arena *arena, struct side *side)
{
    const struct arena_spec *spec = &arena->spec;
    forfeit(arena, side, VERDICT_TLE,
            "its time ran out at move %" PRIu32 "; the clock is %s s and %s moves a second",
            side->game->live.position.moves + 1, format_number(spec->reserve_seconds).text,
            format_number(spec->moves_per_second).text);
}

bool game_take_line(struct arena *arena, struct client *client, const struct arena_line *line)
{
    struct side *side = client->first_owed;
    while (side && number_of(side->game) != line->game)
        side = side->next_owed;
    if (!side && client->withdrawn) {
        client->withdrawn--;
        return true;
    }
    if (!side)
        return false;
    const bool is_move = side->owes == OWES_MOVE;
    release(arena, side);
    client->timeouts = 0;
    if (side->seconds_left < 0)
        time_out(arena, side);
    else if (is_move)
        take_move(arena, side, line);
    else
        take_acceptance(arena, side, line);
    return true;
}

void games_take_builtin_moves(struct arena *arena)
{
    for (struct move_request *request = builtin_pool_take(arena->builtin_pool), *next; request;
         request = next) {
        struct arena_game *game = request->owner;
        struct live_game *live = &game->live;
        next = request->next;
        game->thinking = false;
        arena->games_to_sweep |= live->over;
        if (live->over)
            continue;
        live->answer = request->answer;
        *(position_tile_is_due(&live->position) ? &live->adversary_random : &live->player_random) =
            request->random;
        if (live_game_allows(live))
            make_move(arena, game);
        else
            cancel(arena, game, "a built-in agent made an illegal move");
    }
}

void game_check_clock(struct arena *arena, struct client *client)
{
    struct side *side = client->first_owed;
    if (!side || client->clock_start < 0 || arena->now - client->clock_start <= side->seconds_left)
        return;
    time_out(arena, side);
    if (++client->timeouts == TIMEOUT_LIMIT)
        client_disconnect(arena, client, "time ran out in %d games in a row; a program must flush each line",
                          TIMEOUT_LIMIT);
}

void games_lose_client(struct arena *arena, const struct client *client, const char *reason)
{
    for (struct arena_game *game = arena->games; game; game = game->next)
        for (int role = 0; role < DUEL_ROLES; role++)
            if (game->side[role].client == client)
                forfeit(arena, &game->side[role], VERDICT_RTE, "it left: %s", reason);
}

/* The built-in agents are gone by now. */
void games_cancel(struct arena *arena)
{
    arena->games_to_sweep = true;
    for (struct arena_game *game = arena->games; game; game = game->next) {
        game->thinking = false;
        if (!game->live.over)
            cancel(arena, game, "the arena closed");
    }
}

/* Oldest first, so that new games never keep one waiting for ever. The list starts with the newest. */
static void offer_waiting_games(struct arena *arena)
{
    AUTO_VEC VEC(struct arena_game *) waiting = {0};
    for (struct arena_game *game = arena->games; game; game = game->next)
        if (game->waiting && !game->live.over && !vec_push(&waiting, game))
            arena_out_of_memory(arena);
    while (waiting.count) {
        struct arena_game *game = waiting.item[--waiting.count];
        if (*game->series->end_reason)
            cancel(arena, game, game->series->end_reason);
        else
            offer_if_room(arena, game);
    }
}

void games_sweep(struct arena *arena)
{
    if (arena->games_to_sweep)
        offer_waiting_games(arena);
    for (struct arena_game **link = &arena->games; arena->games_to_sweep && *link;) {
        struct arena_game *game = *link;
        if (!game->live.over || game->thinking) {
            link = &game->next;
            continue;
        }
        struct error error;
        if (!archive_add_game(&arena->archive, game, &error))
            arena_fail(arena, &error);
        pair_series_take_game(game->series, game);
        *link = game->next;
        live_game_free(&game->live);
        free(game);
    }
    arena->games_to_sweep = false;
}
