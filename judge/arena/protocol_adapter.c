#include "judge/arena/protocol_adapter.h"

#include <inttypes.h>

#include "judge/referee/duel_game.h"

#define A_YEAR 3e7 /* seconds: the arena holds the clock, and a link may last any number of games */

enum {
    GAME_LIMIT = 1 << 16, /* open at once */
};

struct tracked_game {
    struct live_game live;
    uint64_t id; /* the arena's */
    struct tracked_game *next;
};

struct protocol_adapter {
    const struct rules *rules;
    struct seat *seat[DUEL_ROLES];
    struct result result[DUEL_ROLES];
    struct seat remote;
    uint64_t seed, begun;
    struct tracked_game *games;
    size_t count;
};

static bool ask(struct protocol_adapter *own, struct live_game *game, struct error *error)
{
    struct seat *seat = live_game_seat(game, live_game_turn(game));
    if (seat == &own->remote)
        return error_set(error, "the arena asked for the other side's move");
    return seat_ask(seat, &game, 1) ||
           error_set(error, "the %s failed, with %s. %s\n%s", duel_role_names[seat->role],
                     verdict_names[seat->result->verdict], strbuf_text(&seat->result->message),
                     strbuf_text(&seat->result->details));
}

static void begin(struct protocol_adapter *own, struct live_game *game, struct seat *player,
                  struct seat *adversary)
{
    const uint64_t number = ++own->begun;
    live_game_begin(game, own->rules,
                    &(struct game_setup){player, adversary, number, own->seed, .stream = number});
}

/* False if one of the game's seats takes one game at a time, and has another. Then neither gets this one. */
static bool admit(const struct live_game *game)
{
    struct seat *player = game->setup.player, *adversary = game->setup.adversary;
    return !player->current_game && !adversary->current_game && seat_admit(player, game) &&
           seat_admit(adversary, game);
}

/* A seat starts its program at the first question, so each gets one from a game that goes no further. */
static bool warm_up(struct protocol_adapter *own, struct error *error)
{
    AUTO(live_game_free) struct live_game game = {0};
    begin(own, &game, own->seat[AGENT_PLAYER], own->seat[AGENT_ADVERSARY]);
    admit(&game);
    for (bool placing = true; placing && !game.over; live_game_move(&game)) {
        placing = position_tile_is_due(&game.position);
        if (!ask(own, &game, error))
            return false;
    }
    for (int role = 0; role < DUEL_ROLES; role++)
        if (own->seat[role]->current_game)
            seat_game_over(own->seat[role], &game);
    return true;
}

static bool set_up(struct protocol_adapter *own, const struct program *program, struct error *error)
{
    own->remote = (struct seat){.name = "opponent", .draws_tiles = true};
    for (int role = 0; role < DUEL_ROLES; role++) {
        struct seat *seat = own->seat[role] =
            seat_for_submission(program, own->rules, role, 1, &own->result[role]);
        if (!seat)
            return error_set(error, "%s", strbuf_text(&own->result[role].message));
        seat->limits.cpu_seconds = seat->limits.wall_seconds = A_YEAR;
        seat->limits.moves_per_second = 0;
        seat->batch_seconds = program->limits->cpu_seconds;
    }
    return random_fresh_seed(&own->seed, error) && warm_up(own, error);
}

struct protocol_adapter *protocol_adapter_open(const struct program *program, const struct rules *rules,
                                               struct error *error)
{
    struct protocol_adapter *own = calloc(1, sizeof *own);
    if (!own) {
        (void)error_no_memory(error);
        return NULL;
    }
    own->rules = rules;
    if (!set_up(own, program, error))
        protocol_adapter_close(&own);
    return own;
}

static void forget(struct protocol_adapter *own, struct tracked_game **link)
{
    AUTO_FREE struct tracked_game *game = *link;
    *link = game->next;
    live_game_free(&game->live);
    own->count--;
}

void protocol_adapter_close(struct protocol_adapter **adapter)
{
    AUTO_FREE struct protocol_adapter *own = TAKE(*adapter);
    while (own && own->games)
        forget(own, &own->games);
    for (int role = 0; own && role < DUEL_ROLES; role++) {
        if (own->seat[role])
            seat_finish(own->seat[role]);
        seat_free(&own->seat[role]);
        result_free(&own->result[role]);
    }
}

static bool open_game(struct protocol_adapter *own, const struct arena_line *line, struct strbuf *out,
                      struct error *error)
{
    struct line adversary = line->rest;
    const struct line player = line_take_until(&adversary, ':');
    if (own->count == GAME_LIMIT)
        return error_set(error, "the arena opened over %d games at once", GAME_LIMIT);
    struct tracked_game *game = calloc(1, sizeof *game);
    if (!game)
        return error_no_memory(error);
    begin(own, &game->live, line_is(player, "player") ? own->seat[AGENT_PLAYER] : &own->remote,
          line_is(adversary, "adversary") ? own->seat[AGENT_ADVERSARY] : &own->remote);
    game->id = line->game;
    game->next = own->games;
    own->games = game;
    own->count++;
    const bool admitted = admit(&game->live);
    if (!admitted)
        forget(own, &own->games);
    strbuf_printf(out, "#%" PRIu64 " open %s\n", line->game, admitted ? "accept" : "reject");
    return true;
}

static void close_game(struct protocol_adapter *own, struct tracked_game **link)
{
    const struct live_game *game = &(*link)->live;
    for (int role = 0; role < DUEL_ROLES; role++) {
        struct seat *seat = live_game_seat(game, role);
        if (seat != &own->remote)
            seat_game_over(seat, game);
    }
    forget(own, link);
}

bool protocol_adapter_take(struct protocol_adapter *own, const struct arena_line *line, struct strbuf *out,
                           struct error *error)
{
    if (line->kind == ARENA_OPEN)
        return open_game(own, line, out, error);
    if (line->kind != ARENA_CLOSE && line->kind != ARENA_ASK && line->kind != ARENA_MOVE)
        return true;
    struct tracked_game **link = &own->games;
    while (*link && (*link)->id != line->game)
        link = &(*link)->next;
    if (!*link || ((*link)->live.over && line->kind != ARENA_CLOSE))
        return error_set(error, "the arena sent a line about game %" PRIu64 ", which is not open",
                         line->game);
    struct live_game *game = &(*link)->live;
    if (line->kind == ARENA_CLOSE) {
        close_game(own, link);
        return true;
    }
    if (line->kind == ARENA_MOVE && !(arena_read_move(line->rest, game) && live_game_allows(game)))
        return error_set(error, "the arena sent the move \"%s\", which the rules %s do not allow",
                         line_quote(line->rest).text, own->rules->spec.name);
    if (line->kind == ARENA_ASK) {
        if (!ask(own, game, error))
            return false;
        arena_write_answer(out, line->game, game);
    }
    live_game_move(game);
    return true;
}
