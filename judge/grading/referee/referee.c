/*
 * A round asks the adversaries for one placement in each open game, then the players for one slide. A game
 * that is over waits in a ring until all before it are reported, and the ring's size bounds how far play runs
 * ahead.
 */
#include "judge/grading/referee/referee.h"

enum {
    RING_PER_WIDTH = 16
};

struct floor {
    const struct referee *referee;
    size_t width, ring_size;
    struct live_game *ring;
    struct live_game **open;
    size_t open_count;
    uint64_t begun, reported;
};

static void forgive(struct seat *seat)
{
    if (seat->spent)
        return;
    seat->result->verdict = VERDICT_AC;
    strbuf_free(&seat->result->message);
    strbuf_free(&seat->result->details);
}

static void forfeit(struct seat *seat, struct live_game *game)
{
    live_game_forfeit(game, seat, seat->result->verdict, strbuf_text(&seat->result->message));
    forgive(seat);
}

static size_t ask(struct seat *seat, struct live_game *const *games, size_t count)
{
    seat->blamed = false;
    return seat->spent ? 0 : seat->kind->ask(seat, games, count);
}

/*
 * A program that crashes or stalls takes its unsent answers with it, so any of these games may be the cause.
 * It is asked again one game at a time. If it then fails in none, the first pays for the failure.
 */
static bool find_culprits(struct seat *seat, struct live_game *const *games, size_t count)
{
    const enum verdict verdict = seat->result->verdict;
    AUTO_FREE char *reason = strbuf_detach(&seat->result->message);
    forgive(seat);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (ask(seat, games + i, 1))
            continue;
        if (seat->result->verdict == VERDICT_JE)
            return false;
        forfeit(seat, games[i]);
        found = true;
    }
    if (!found)
        live_game_forfeit(games[0], seat, verdict, reason ? reason : "");
    return true;
}

/* Each game ends up with a legal answer, or forfeited. */
static bool get_answers(const struct referee *referee, struct seat *seat, struct live_game *const *games,
                        size_t count)
{
    for (size_t done = 0; done < count && (done += ask(seat, games + done, count - done)) < count; done++) {
        if (!referee->forfeits || seat->result->verdict == VERDICT_JE)
            return false;
        if (!seat->blamed && !seat->spent && count - done > 1)
            return find_culprits(seat, games + done, count - done);
        forfeit(seat, games[done]);
    }
    return true;
}

static bool play_batch(const struct referee *referee, struct seat *seat)
{
    const size_t count = seat->waiting_count;
    seat->waiting_count = 0;
    if (!get_answers(referee, seat, seat->waiting, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!seat->waiting[i]->over)
            live_game_move(seat->waiting[i]);
    return true;
}

static struct seat *seat_of(const struct live_game *game, enum agent_role role)
{
    return role == AGENT_PLAYER ? game->fixture.player : game->fixture.adversary;
}

static bool play_turns(const struct floor *floor, enum agent_role role)
{
    bool playing = true;
    for (size_t i = 0; playing && i < floor->open_count; i++) {
        struct live_game *game = floor->open[i];
        struct seat *seat = seat_of(game, role);
        if (game->over || position_tile_is_due(&game->position) != (role == AGENT_ADVERSARY))
            continue;
        if (!seat) {
            live_game_place_at_random(game);
            continue;
        }
        seat->waiting[seat->waiting_count++] = game;
        playing = seat->waiting_count < BATCH_LIMIT || play_batch(floor->referee, seat);
    }
    for (size_t i = 0; i < floor->open_count; i++) {
        struct seat *seat = seat_of(floor->open[i], role);
        if (seat && seat->waiting_count) {
            playing = playing && play_batch(floor->referee, seat);
            seat->waiting_count = 0;
        }
    }
    return playing;
}

static void tell_game_over(struct seat *seat, const struct live_game *game)
{
    if (!seat)
        return;
    seat->games++;
    if (seat->kind->game_over)
        seat->kind->game_over(seat, game);
}

static bool close_games(struct floor *floor)
{
    const struct referee *referee = floor->referee;
    size_t kept = 0;
    for (size_t i = 0; i < floor->open_count; i++) {
        struct live_game *game = floor->open[i];
        if (game->over) {
            tell_game_over(game->fixture.player, game);
            tell_game_over(game->fixture.adversary, game);
        } else {
            floor->open[kept++] = game;
        }
    }
    floor->open_count = kept;
    while (floor->reported < floor->begun && floor->ring[floor->reported % floor->ring_size].over) {
        struct live_game *game = &floor->ring[floor->reported++ % floor->ring_size];
        if (game->log.failed || game->reason.failed)
            return result_no_memory(referee->result);
        if (!referee->finished(referee->context, game))
            return false;
        live_game_free(game);
    }
    return true;
}

static void open_games(struct floor *floor)
{
    const struct referee *referee = floor->referee;
    for (; floor->open_count < floor->width && floor->begun < referee->games &&
           floor->begun < floor->reported + floor->ring_size;
         floor->begun++) {
        struct live_game *game = &floor->ring[floor->begun % floor->ring_size];
        const struct fixture fixture = referee->fixture(referee->context, floor->begun);
        live_game_begin(game, referee->rules, &fixture);
        floor->open[floor->open_count++] = game;
    }
}

bool referee_play(const struct referee *referee)
{
    const size_t width = referee->width ? referee->width : BATCH_LIMIT, ring_size = RING_PER_WIDTH * width;
    AUTO_FREE struct live_game *ring = calloc(ring_size, sizeof *ring);
    AUTO_FREE struct live_game **open = calloc(width, sizeof(struct live_game *));
    if (!ring || !open)
        return result_no_memory(referee->result);
    struct floor floor = {referee, width, ring_size, ring, .open = open};
    bool playing = true;
    while (playing && floor.reported < referee->games) {
        open_games(&floor);
        playing =
            play_turns(&floor, AGENT_ADVERSARY) && play_turns(&floor, AGENT_PLAYER) && close_games(&floor);
    }
    for (uint64_t game = floor.reported; game < floor.begun; game++)
        live_game_free(&ring[game % ring_size]);
    return playing;
}
