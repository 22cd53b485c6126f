/* A built-in agent in a seat. A batch that takes long is shared among threads, whose CPU time is added up. */
#include "judge/referee/seat.h"

#include <stdatomic.h>
#include <time.h>

#include "validator/support/format.h"
#include "validator/support/seconds.h"
#include "validator/support/thread_pool.h"

#define SECONDS_WORTH_A_THREAD 200e-6

struct agent_seat {
    struct seat seat;
    const struct agent *agent;
    struct agent *own_agent;
    size_t threads;
    struct agent_context *agent_context[BATCH_LIMIT]; /* for each thread; made when first needed */
    double seconds_per_move;                          /* in the last batch */

    struct live_game *const *games;
    size_t count, step;
    atomic_size_t next;
    atomic_uint_fast64_t nanoseconds;
};

static void think(struct agent_context *agent_context, enum agent_role role, struct live_game *const *games,
                  size_t count)
{
    struct decision turns[BATCH_LIMIT];
    for (size_t i = 0; i < count; i++) {
        struct live_game *game = games[i];
        if (role == AGENT_PLAYER)
            turns[i] = (struct decision){&game->position, &game->slides, &game->player_random, NO_SLIDE};
        else
            game->answer.placement =
                agent_context_place(agent_context, &game->position, game->drawn, &game->adversary_random);
    }
    if (role != AGENT_PLAYER)
        return;
    agent_context_slide_all(agent_context, turns, count);
    for (size_t i = 0; i < count; i++)
        games[i]->answer.slide = turns[i].choice;
}

static bool out_of_time(const struct agent_seat *own)
{
    return own->seat.limits.cpu_seconds && (double)own->nanoseconds / 1e9 >= own->seat.limits.cpu_seconds;
}

static void work(void *context, int thread)
{
    struct agent_seat *own = context;
    double before = seconds_of_clock(CLOCK_THREAD_CPUTIME_ID);
    for (size_t first; !out_of_time(own) && (first = atomic_fetch_add(&own->next, own->step)) < own->count;) {
        think(own->agent_context[thread], own->seat.role, own->games + first, own->step);
        const double after = seconds_of_clock(CLOCK_THREAD_CPUTIME_ID);
        own->nanoseconds += (uint64_t)((after - before) * 1e9);
        before = after;
    }
}

static bool make_agent_context(struct agent_seat *own, size_t thread, struct error *error)
{
    return own->agent_context[thread] || (own->agent_context[thread] = agent_context_new(own->agent, error));
}

static void think_together(struct agent_seat *own, struct live_game *const *games, size_t count)
{
    const double worth = own->seconds_per_move * (double)count / SECONDS_WORTH_A_THREAD;
    own->games = games;
    own->count = count;
    own->step = agent_searches(own->agent) ? 1 : count;
    own->next = 0;
    size_t threads = 1;
    struct error ignored;
    while (threads < own->threads && threads * own->step < count && (double)threads < worth &&
           make_agent_context(own, threads, &ignored))
        threads++;
    thread_pool_share((int)threads, work, own);
}

static bool check_answers(struct seat *seat, struct live_game *const *games, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!live_game_allows(games[i]))
            return result_fail(seat->result, VERDICT_JE, "The built-in agent %s made an illegal move.",
                               seat->name);
    return true;
}

static size_t ask_agent(struct seat *seat, struct live_game *const *games, size_t count)
{
    struct agent_seat *own = (struct agent_seat *)seat;
    think_together(own, games, count);
    const double seconds = (double)own->nanoseconds / 1e9;
    own->seconds_per_move = (seconds - seat->cpu_seconds) / (double)count;
    seat->cpu_seconds = seconds;
    if (out_of_time(own)) {
        seat->exhausted = true;
        result_set_verdict(seat->result, VERDICT_TLE, "The agent used up its %s s of CPU time.",
                           format_number(seat->limits.cpu_seconds).text);
        return 0;
    }
    if (seat_is_too_slow(seat, count)) {
        seat_fail_too_slow(seat);
        return 0;
    }
    seat->moves += count;
    return check_answers(seat, games, count) ? count : 0;
}

static void finish_agent(struct seat *seat)
{
    if (((struct agent_seat *)seat)->own_agent)
        metrics_set(&seat->result->metrics, METRIC_CPU_SECONDS, seat->cpu_seconds);
}

static void release_agent(struct seat *seat)
{
    struct agent_seat *own = (struct agent_seat *)seat;
    for (size_t i = 0; i < COUNT_OF(own->agent_context); i++)
        agent_context_free(&own->agent_context[i]);
    agent_free(&own->own_agent);
}

struct seat *seat_for_agent(const struct agent *agent, const struct rules *rules, enum agent_role role,
                            int threads, struct result *result)
{
    static const struct seat_kind kind = {.ask = ask_agent, .finish = finish_agent, .release = release_agent};
    struct error error = {.message = "out of memory"};
    AUTO_FREE struct agent_seat *own = calloc(1, sizeof *own);
    if (own) {
        own->seat = (struct seat){&kind, rules, role, result, .name = agent_name(agent)};
        own->agent = agent;
        own->threads = threads > 0 ? threads : usable_cores();
        if (make_agent_context(own, 0, &error))
            return &TAKE(own)->seat;
    }
    result_set_verdict(result, VERDICT_JE, "The judge could not start %s: %s.", agent_name(agent),
                       error.message);
    return NULL;
}

struct seat *seat_for_builtin(const char *spec, const struct rules *rules, enum agent_role role, int threads,
                              struct result *result)
{
    struct error error;
    AUTO(agent_free) struct agent *agent = agent_new(spec, rules, role, &error);
    if (!agent) {
        result_set_verdict(result, VERDICT_JE, "The judge could not make the agent: %s.", error.message);
        return NULL;
    }
    struct seat *seat = seat_for_agent(agent, rules, role, threads, result);
    if (seat)
        ((struct agent_seat *)seat)->own_agent = TAKE(agent);
    return seat;
}
