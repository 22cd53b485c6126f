/*
 * The open games form a group, which asks the adversaries for one placement each, then the players for one
 * slide. Where it can, the referee runs two groups in turn, and works on one while a program answers the
 * other.
 *
 * A game that is over waits in a ring buffer until all the games before it are reported. The ring's size
 * limits how far play runs ahead of one long game. Nothing depends on timing, so a program sees the same
 * batches in every run.
 *
 * A game also waits, without being asked, for a seat that takes one game at a time. That cannot deadlock: the
 * adversary moves first, so the adversary of a player's current game is never busy with another.
 */
#include "judge/referee/referee.h"

enum {
    RING_PER_WIDTH = 32
};

struct batch {
    struct seat *seat;
    struct live_game **games; /* in its group's `asked` */
    size_t count;
};

/* Each array has room for the width. */
struct game_group {
    enum agent_role role;
    struct live_game **open, **asked;
    struct batch *batches;
    size_t open_count, asked_count, batch_count;
};

struct game_loop {
    struct referee *referee;
    uint64_t games;
    size_t width, ring_size;
    struct live_game *ring;
    uint64_t begun, reported;
    struct game_group groups[2];
    bool overlaps; /* both groups are in use */
};

static void add_batch(struct game_group *group, struct seat *seat)
{
    struct live_game **games = group->asked + group->asked_count;
    memcpy(games, seat->waiting, seat->waiting_count * sizeof(struct live_game *));
    group->batches[group->batch_count++] = (struct batch){seat, games, seat->waiting_count};
    group->asked_count += seat->waiting_count;
    seat->waiting_count = 0;
}

static void show_game(const struct referee *referee, const struct live_game *game)
{
    if (referee->watch && !position_tile_is_due(&game->position))
        referee->watch(referee->context, game);
}

/* Sorts the games that wait for this role into batches. The random environment acts at once. */
static void make_batches(const struct referee *referee, struct game_group *group, enum agent_role role)
{
    group->role = role;
    for (size_t i = 0; i < group->open_count; i++) {
        struct live_game *game = group->open[i];
        struct seat *seat = live_game_seat(game, role);
        if (game->over || position_tile_is_due(&game->position) != (role == AGENT_ADVERSARY))
            continue;
        if (!seat) {
            live_game_place_at_random(game);
            show_game(referee, game);
            continue;
        }
        if (!seat_admit(seat, game))
            continue;
        seat->waiting[seat->waiting_count++] = game;
        if (seat->waiting_count == BATCH_LIMIT)
            add_batch(group, seat);
    }
    for (size_t i = 0; group->asked_count < group->open_count && i < group->open_count; i++) {
        struct seat *seat = live_game_seat(group->open[i], role);
        if (seat && seat->waiting_count)
            add_batch(group, seat);
    }
}

static bool post_batches(const struct game_loop *loop, struct game_group *group)
{
    for (int tries = 0; tries < 2 && !group->batch_count; tries++)
        make_batches(loop->referee, group, group->role == AGENT_PLAYER ? AGENT_ADVERSARY : AGENT_PLAYER);
    for (size_t i = 0; loop->overlaps && i < group->batch_count; i++) {
        const struct batch *batch = &group->batches[i];
        if (seat_takes_posts(batch->seat) &&
            !batch->seat->kind->post(batch->seat, batch->games, batch->count))
            return false;
    }
    return true;
}

static bool play_batches(const struct game_loop *loop, struct game_group *group)
{
    struct referee *referee = loop->referee;
    for (const struct batch *batch = group->batches; batch < group->batches + group->batch_count; batch++) {
        struct live_game *faulty = NULL;
        if (faults_get_answers(batch->seat, batch->games, batch->count, referee->on_fault, referee->stop,
                               &faulty))
            continue;
        if (faulty) {
            live_game_free(&referee->faulty);
            referee->faulty = *faulty;
            *faulty = (struct live_game){0};
        }
        return false;
    }
    for (size_t i = 0; i < group->asked_count; i++) {
        if (group->asked[i]->over)
            continue;
        live_game_move(group->asked[i]);
        show_game(referee, group->asked[i]);
    }
    group->batch_count = group->asked_count = 0;
    return true;
}

static void close_games(struct game_group *group)
{
    size_t kept = 0;
    for (size_t i = 0; i < group->open_count; i++) {
        struct live_game *game = group->open[i];
        game->closed = game->over;
        if (game->closed) {
            seat_game_over(game->setup.player, game);
            seat_game_over(game->setup.adversary, game);
        } else {
            group->open[kept++] = game;
        }
    }
    group->open_count = kept;
}

static bool report_games(struct game_loop *loop)
{
    const struct referee *referee = loop->referee;
    while (loop->reported < loop->begun && loop->ring[loop->reported % loop->ring_size].closed) {
        struct live_game *game = &loop->ring[loop->reported % loop->ring_size];
        if (game->log.failed || game->reason.failed || game->details.failed)
            return result_no_memory(referee->result);
        if (!referee->finished(referee->context, game))
            return false;
        live_game_free(game);
        loop->reported++;
    }
    return true;
}

static struct seat *seat_in_turn(const struct referee *referee, enum agent_role role, uint64_t index)
{
    const size_t count = referee->seats[role].count;
    return count ? referee->seats[role].item[index % count] : NULL;
}

static struct game_setup schedule_game(const struct referee *referee, uint64_t index)
{
    if (referee->schedule)
        return referee->schedule(referee->context, index);
    return (struct game_setup){seat_in_turn(referee, AGENT_PLAYER, index),
                               seat_in_turn(referee, AGENT_ADVERSARY, index),
                               .number = index + 1,
                               .seed = referee->seed,
                               .stream = index + 1,
                               .odds = referee->odds};
}

static void open_games(struct game_loop *loop, struct game_group *group)
{
    const struct referee *referee = loop->referee;
    for (; group->open_count < loop->width && loop->begun < loop->games &&
           loop->begun < loop->reported + loop->ring_size;
         loop->begun++) {
        struct live_game *game = &loop->ring[loop->begun % loop->ring_size];
        const struct game_setup setup = schedule_game(referee, referee->played + loop->begun);
        live_game_begin(game, referee->rules, &setup);
        group->open[group->open_count++] = game;
    }
}

/* Each batch costs a program the same, so near the end one full group is better than two thin ones. */
static void join_groups(const struct game_loop *loop, struct game_group *group, struct game_group *other)
{
    if (loop->begun < loop->games || !other->open_count ||
        group->open_count + other->open_count > loop->width)
        return;
    while (group->open_count)
        other->open[other->open_count++] = group->open[--group->open_count];
}

static bool play_group(struct game_loop *loop, struct game_group *group, struct game_group *other)
{
    if (!play_batches(loop, group))
        return false;
    close_games(group);
    if (!report_games(loop))
        return false;
    open_games(loop, group);
    join_groups(loop, group, other);
    return post_batches(loop, group);
}

static void game_loop_free(struct game_loop *loop)
{
    for (uint64_t game = loop->reported; game < loop->begun; game++)
        live_game_free(&loop->ring[game % loop->ring_size]);
    free(loop->ring);
    for (struct game_group *group = loop->groups; group < loop->groups + COUNT_OF(loop->groups); group++) {
        free(group->open);
        free(group->asked);
        free(group->batches);
    }
}

static bool make_group(struct game_group *group, size_t width)
{
    *group = (struct game_group){AGENT_PLAYER, calloc(width, sizeof(struct live_game *)),
                                 calloc(width, sizeof(struct live_game *)),
                                 .batches = calloc(width, sizeof(struct batch))};
    return group->open && group->asked && group->batches;
}

bool referee_play(struct referee *referee, uint64_t games)
{
    const size_t width = referee->watch ? 1 : referee->width ?: BATCH_LIMIT, ring_size = RING_PER_WIDTH * width;
    AUTO(game_loop_free)
    struct game_loop loop = {referee, games, width, games < ring_size ? games + 1 : ring_size,
                             .overlaps =
                                 referee->on_fault == FAULT_STOP && width <= BATCH_LIMIT && !referee->watch};
    loop.ring = calloc(loop.ring_size, sizeof *loop.ring);
    if (!loop.ring || !make_group(&loop.groups[0], width) || !make_group(&loop.groups[1], width))
        return result_no_memory(referee->result);
    for (int turn = 0; loop.reported < games; turn ^= loop.overlaps)
        if (!play_group(&loop, &loop.groups[turn], &loop.groups[!turn]))
            return false;
    referee->played += games;
    return true;
}

static struct seat *add_seat(struct referee *referee, struct seat *seat)
{
    if (seat && !vec_push(&referee->seats[seat->role], seat)) {
        (void)result_no_memory(seat->result);
        seat_free(&seat);
    }
    return seat;
}

struct seat *referee_add_submission(struct referee *referee, const struct program *program,
                                    enum agent_role role, struct result *result)
{
    return add_seat(referee, seat_for_submission(program, referee->rules, role, referee->threads, result));
}

struct seat *referee_add_agent(struct referee *referee, const struct agent *agent, enum agent_role role,
                               struct result *result)
{
    return add_seat(referee, seat_for_agent(agent, referee->rules, role, referee->threads, result));
}

void referee_free(struct referee *referee)
{
    live_game_free(&referee->faulty);
    for (int role = 0; role < DUEL_ROLES; role++) {
        FOREACH_ELEMENT (seat, &referee->seats[role])
            seat_free(seat);
        vec_free(&referee->seats[role]);
    }
}
