/*
 * The open games form a shift, which asks the adversaries for one placement each, then the players
 * for one slide. Where it can, the referee runs two shifts in turn, and works on one while a
 * program answers the other.
 *
 * A game that is over waits in a ring until all before it are reported. The ring's size bounds how far play
 * runs ahead of one long game. Nothing depends on timing, so a program sees the same batches in every run.
 */
#include "judge/referee/referee.h"

#include "judge/referee/answers.h"

enum {
    RING_PER_WIDTH = 32
};

struct batch {
    struct seat *seat;
    struct live_game **games; /* in its shift's `asked` */
    size_t count;
};

/* Each array has room for the width. */
struct shift {
    enum agent_role role;
    struct live_game **open, **asked;
    struct batch *batches;
    size_t open_count, asked_count, batch_count;
};

struct floor {
    const struct referee *referee;
    size_t width, ring_size;
    struct live_game *ring;
    uint64_t begun, reported;
    struct shift shifts[2];
    bool overlaps; /* both shifts are in use */
};

static struct seat *seat_of(const struct live_game *game, enum agent_role role)
{
    return role == AGENT_PLAYER ? game->fixture.player : game->fixture.adversary;
}

static void add_batch(struct shift *shift, struct seat *seat)
{
    struct live_game **games = shift->asked + shift->asked_count;
    memcpy(games, seat->waiting, seat->waiting_count * sizeof(struct live_game *));
    shift->batches[shift->batch_count++] = (struct batch){seat, games, seat->waiting_count};
    shift->asked_count += seat->waiting_count;
    seat->waiting_count = 0;
}

/* Sorts the games that wait for this role into batches. The random environment acts at once. */
static void gather(struct shift *shift, enum agent_role role)
{
    shift->role = role;
    for (size_t i = 0; i < shift->open_count; i++) {
        struct live_game *game = shift->open[i];
        struct seat *seat = seat_of(game, role);
        if (game->over || position_tile_is_due(&game->position) != (role == AGENT_ADVERSARY))
            continue;
        if (!seat) {
            live_game_place_at_random(game);
            continue;
        }
        seat->waiting[seat->waiting_count++] = game;
        if (seat->waiting_count == BATCH_LIMIT)
            add_batch(shift, seat);
    }
    for (size_t i = 0; shift->asked_count < shift->open_count && i < shift->open_count; i++) {
        struct seat *seat = seat_of(shift->open[i], role);
        if (seat && seat->waiting_count)
            add_batch(shift, seat);
    }
}

static bool post_batches(const struct floor *floor, struct shift *shift)
{
    for (int tries = 0; tries < 2 && !shift->batch_count; tries++)
        gather(shift, shift->role == AGENT_PLAYER ? AGENT_ADVERSARY : AGENT_PLAYER);
    for (size_t i = 0; floor->overlaps && i < shift->batch_count; i++) {
        const struct batch *batch = &shift->batches[i];
        if (batch->seat->kind->post && !batch->seat->kind->post(batch->seat, batch->games, batch->count))
            return false;
    }
    return true;
}

static bool play_batches(const struct floor *floor, struct shift *shift)
{
    for (const struct batch *batch = shift->batches; batch < shift->batches + shift->batch_count; batch++)
        if (!answers_get(batch->seat, batch->games, batch->count, floor->referee->forfeits))
            return false;
    for (size_t i = 0; i < shift->asked_count; i++)
        if (!shift->asked[i]->over)
            live_game_move(shift->asked[i]);
    shift->batch_count = shift->asked_count = 0;
    return true;
}

static void tell_game_over(struct seat *seat, const struct live_game *game)
{
    if (!seat)
        return;
    seat->games++;
    if (seat->kind->game_over)
        seat->kind->game_over(seat, game);
}

static void close_games(struct shift *shift)
{
    size_t kept = 0;
    for (size_t i = 0; i < shift->open_count; i++) {
        struct live_game *game = shift->open[i];
        game->closed = game->over;
        if (game->closed) {
            tell_game_over(game->fixture.player, game);
            tell_game_over(game->fixture.adversary, game);
        } else {
            shift->open[kept++] = game;
        }
    }
    shift->open_count = kept;
}

static bool report_games(struct floor *floor)
{
    const struct referee *referee = floor->referee;
    while (floor->reported < floor->begun && floor->ring[floor->reported % floor->ring_size].closed) {
        struct live_game *game = &floor->ring[floor->reported % floor->ring_size];
        if (game->log.failed || game->reason.failed)
            return result_no_memory(referee->result);
        if (!referee->finished(referee->context, game))
            return false;
        live_game_free(game);
        floor->reported++;
    }
    return true;
}

static void open_games(struct floor *floor, struct shift *shift)
{
    const struct referee *referee = floor->referee;
    for (; shift->open_count < floor->width && floor->begun < referee->games &&
           floor->begun < floor->reported + floor->ring_size;
         floor->begun++) {
        struct live_game *game = &floor->ring[floor->begun % floor->ring_size];
        const struct fixture fixture = referee->fixture(referee->context, floor->begun);
        live_game_begin(game, referee->rules, &fixture);
        shift->open[shift->open_count++] = game;
    }
}

/* Each batch costs a program the same, so near the end one full shift is better than two thin ones. */
static void join_shifts(const struct floor *floor, struct shift *shift, struct shift *other)
{
    if (floor->begun < floor->referee->games || !other->open_count ||
        shift->open_count + other->open_count > floor->width)
        return;
    while (shift->open_count)
        other->open[other->open_count++] = shift->open[--shift->open_count];
}

static bool play_shift(struct floor *floor, struct shift *shift, struct shift *other)
{
    if (!play_batches(floor, shift))
        return false;
    close_games(shift);
    if (!report_games(floor))
        return false;
    open_games(floor, shift);
    join_shifts(floor, shift, other);
    return post_batches(floor, shift);
}

static void floor_free(struct floor *floor)
{
    for (uint64_t game = floor->reported; game < floor->begun; game++)
        live_game_free(&floor->ring[game % floor->ring_size]);
    free(floor->ring);
    for (struct shift *shift = floor->shifts; shift < floor->shifts + COUNT_OF(floor->shifts); shift++) {
        free(shift->open);
        free(shift->asked);
        free(shift->batches);
    }
}

static bool make_shift(struct shift *shift, size_t width)
{
    *shift = (struct shift){AGENT_PLAYER, calloc(width, sizeof(struct live_game *)),
                            calloc(width, sizeof(struct live_game *)),
                            .batches = calloc(width, sizeof(struct batch))};
    return shift->open && shift->asked && shift->batches;
}

bool referee_play(const struct referee *referee)
{
    const size_t width = referee->width ? referee->width : BATCH_LIMIT, ring_size = RING_PER_WIDTH * width;
    AUTO(floor_free)
    struct floor floor = {referee, width, referee->games < ring_size ? referee->games + 1 : ring_size,
                          .overlaps = !referee->forfeits && width <= BATCH_LIMIT};
    floor.ring = calloc(floor.ring_size, sizeof *floor.ring);
    if (!floor.ring || !make_shift(&floor.shifts[0], width) || !make_shift(&floor.shifts[1], width))
        return result_no_memory(referee->result);
    for (int turn = 0; floor.reported < referee->games; turn ^= floor.overlaps)
        if (!play_shift(&floor, &floor.shifts[turn], &floor.shifts[!turn]))
            return false;
    return true;
}
