#include "judge/agents/trainer.h"

#include <math.h>
#include <stdatomic.h>

#include "judge/agents/series.h"
#include "judge/agents/state_values.h"
#include "validator/replay/replay.h"
#include "validator/support/cleanup.h"
#include "validator/support/thread_pool.h"
#include "validator/support/vec.h"

enum {
    LANES = 4,        /* games that a thread plays at once. Part of what a seed means. */
    FETCH_AHEAD = 16, /* afterstates whose weights are on their way during a backward pass */
    THREAD_LIMIT = 256,
    OPENING_PERCENT = 10, /* of a round's games must reach a stage's tile to open the stage */
};

struct step {
    struct board board; /* an afterstate or a state, as the network rates them */
    float reward;       /* of the slide that led to it */
    float value;        /* when last looked at; in Q-learning, that of its best slide */
    uint8_t hint;
    uint8_t slide, legal; /* of a state: the slide that was made, and those that could be */
};

struct lane {
    struct position position;
    struct slides slides;
    struct environment environment;
    VEC(struct step) path;
    float last_reward; /* on a path of states, that of the slide from the last one; otherwise 0 */
};

struct worker {
    const struct trainer *trainer;
    const struct rules *rules;
    _Atomic uint64_t *started;
    uint64_t last;
    struct summary summary;
    bool out_of_memory;
};

void method_set_lambda(struct method *method, double lambda)
{
    const double steps = lambda < 1 ? ceil(log(0.01) / log(lambda)) : STEP_LIMIT;
    method->steps = (uint32_t)fmin(fmax(steps, 1), STEP_LIMIT);
    method->lambda = (float)lambda;
}

void trainer_free(struct trainer *trainer)
{
    if (trainer->network)
        weights_free(TAKE(trainer->errors), 2 * trainer->network->size);
    network_free(&trainer->network);
}

bool trainer_reserve_errors(struct trainer *trainer, struct error *error)
{
    if (!trainer->errors)
        trainer->errors = weights_new(2 * trainer->network->size);
    return trainer->errors || error_no_memory(error);
}

/* The return that follows step `at`. Past the path's end the game is over. */
static float target_of(const struct method *method, const struct lane *lane, size_t at)
{
    size_t next = at + method->steps;
    float rest = lane->last_reward;
    if (next < lane->path.count)
        rest = lane->path.item[next].reward + lane->path.item[next].value;
    else
        next = lane->path.count;
    while (--next > at)
        rest = lane->path.item[next].reward + (1 - method->lambda) * lane->path.item[next].value +
               method->lambda * rest;
    return rest;
}

static void adjust(const struct trainer *trainer, const struct selection *selection, float target)
{
    const uint32_t features = trainer->network->layout.features;
    const float miss = target - network_sum(trainer->network, selection);
    const float change = miss * (trainer->method.rate / (float)features);
    float *weights = trainer->network->weights;
    if (!trainer->method.coherence) {
#pragma GCC unroll 8
        for (uint32_t i = 0; i < features; i++)
            weights[selection->index[i]] += change;
        return;
    }
    for (uint32_t i = 0; i < features; i++) {
        float *sums = &trainer->errors[2 * (size_t)selection->index[i]];
        weights[selection->index[i]] += sums[1] > 0 ? change * (fabsf(sums[0]) / sums[1]) : change;
        sums[0] += miss;
        sums[1] += fabsf(miss);
    }
}

static void select_step(const struct network *network, const struct step *step, struct selection *selection)
{
    if (network->learner == LEARNER_AFTERSTATE)
        network_select(network, (struct afterstate){&step->board, step->hint}, selection);
    else
        state_select(network, &step->board, step->hint, step->slide, selection);
}

static float value_step(const struct network *network, const struct step *step,
                        const struct selection *selection)
{
    if (network->learner != LEARNER_Q)
        return network_sum(network, selection);
    enum direction best;
    return state_best_q(network, &step->board, step->hint, step->legal, &best);
}

static void learn_step(const struct trainer *trainer, const struct lane *lane, size_t at)
{
    struct selection selection;
    select_step(trainer->network, &lane->path.item[at], &selection);
    adjust(trainer, &selection, target_of(&trainer->method, lane, at));
}

static void learn_backward(const struct trainer *trainer, struct lane *lane)
{
    const struct network *network = trainer->network;
    struct selection ring[FETCH_AHEAD];
    size_t fetched = lane->path.count;
    for (size_t at = lane->path.count; at--;) {
        while (fetched && fetched + FETCH_AHEAD > at + 1) {
            fetched--;
            select_step(network, &lane->path.item[fetched], &ring[fetched % FETCH_AHEAD]);
        }
        adjust(trainer, &ring[at % FETCH_AHEAD], target_of(&trainer->method, lane, at));
        lane->path.item[at].value = value_step(network, &lane->path.item[at], &ring[at % FETCH_AHEAD]);
    }
}

static void end_game(struct worker *worker, struct lane *lane)
{
    const struct method *method = &worker->trainer->method;
    if (method->forward) {
        for (size_t at = lane->path.count > method->steps ? lane->path.count - method->steps : 0;
             at < lane->path.count; at++)
            learn_step(worker->trainer, lane, at);
    } else {
        learn_backward(worker->trainer, lane);
    }
    const struct game_outcome outcome = replay_outcome(worker->rules, &lane->position);
    summary_add(&worker->summary, &outcome);
}

static void place_tiles(const struct rules *rules, struct lane *lane)
{
    while (position_tile_is_due(&lane->position)) {
        const struct placement drawn = environment_draw(&lane->environment, rules, &lane->position);
        position_place(rules, &lane->position, drawn.cell, drawn.tile, drawn.hint);
    }
}

/* Finds the slides, going on to a new game when one ends. False when none is left. */
static bool reach_turn(struct worker *worker, struct lane *lane)
{
    const struct rules *rules = worker->rules;
    for (;;) {
        if (!lane->slides.legal) {
            const uint64_t game = atomic_fetch_add(worker->started, 1) + 1;
            if (game > worker->last)
                return false;
            lane->position = position_start(rules);
            lane->environment = environment_start(worker->trainer->method.seed, game);
            lane->path.count = 0;
            lane->last_reward = 0;
            place_tiles(rules, lane);
        }
        board_slide_all(rules, &lane->position.board, &lane->slides);
        if (lane->slides.legal)
            return true;
        end_game(worker, lane);
    }
}

static bool make_slide(const struct worker *worker, struct lane *lane, enum direction choice, float value)
{
    if (!vec_reserve(&lane->path, 1))
        return false;
    const struct board *after = &lane->slides.after[choice];
    const uint32_t reward = lane->slides.reward[choice];
    struct step *step = &lane->path.item[lane->path.count++];
    *step = (struct step){*after, (float)reward, value, lane->position.hint, choice, lane->slides.legal};
    if (worker->trainer->network->learner != LEARNER_AFTERSTATE) {
        step->board = lane->position.board;
        step->reward = lane->last_reward;
        lane->last_reward = (float)reward;
    }
    position_slide(worker->rules, &lane->position, choice, after, reward);
    const struct method *method = &worker->trainer->method;
    if (method->forward && lane->path.count > method->steps)
        learn_step(worker->trainer, lane, lane->path.count - 1 - method->steps);
    return true;
}

static void work(void *workers, int thread)
{
    struct worker *worker = (struct worker *)workers + thread;
    struct lane lanes[LANES] = {0}, *busy[LANES];
    struct decision turns[LANES];
    float values[LANES];
    for (size_t count = LANES; count && !worker->out_of_memory;) {
        count = 0;
        for (struct lane *lane = lanes; lane < lanes + LANES; lane++) {
            if (reach_turn(worker, lane)) {
                turns[count] = (struct decision){&lane->position, &lane->slides, NULL, NO_SLIDE};
                busy[count++] = lane;
            }
        }
        learner_choose(worker->trainer->network, worker->rules, turns, count, values);
        for (size_t i = 0; i < count; i++)
            worker->out_of_memory |= !make_slide(worker, busy[i], turns[i].choice, values[i]);
        /* A step of its own: reading a whole board stalls until the byte just written into it has landed. */
        for (size_t i = 0; i < count; i++)
            place_tiles(worker->rules, busy[i]);
    }
    for (int i = 0; i < LANES; i++)
        vec_free(&lanes[i].path);
}

/*
 * A stage that began at zero would be a cliff that the player learns to avoid. So it opens only once games
 * reach it, as a copy of the stage that has served its boards so far.
 */
static void open_stage(struct network *network, const struct summary *round)
{
    const struct layout *layout = &network->layout;
    if (network->open_stages == layout_stages(layout) ||
        summary_reach(round, (int)layout->stage_tile[network->open_stages]) < OPENING_PERCENT)
        return;
    const size_t size = layout_stage_size(layout);
    float *stage = network->weights + network->open_stages++ * size;
    memcpy(stage, stage - size, size * sizeof *stage);
}

bool trainer_play_round(struct trainer *trainer, const struct rules *rules, uint64_t last, int threads,
                        struct summary *round, struct error *error)
{
    if (trainer->method.coherence && !trainer_reserve_errors(trainer, error))
        return false;
    const uint64_t round_end = (trainer->games / TRAINING_ROUND + 1) * TRAINING_ROUND;
    _Atomic uint64_t started = trainer->games;
    struct worker workers[THREAD_LIMIT];
    workers[0] = (struct worker){trainer, rules, &started, .last = last < round_end ? last : round_end};
    const int count = threads < 1 ? 1 : threads < THREAD_LIMIT ? threads : THREAD_LIMIT;
    for (int i = 1; i < count; i++)
        workers[i] = workers[0];
    thread_pool_share(count, work, workers);
    bool out_of_memory = false;
    *round = (struct summary){0};
    for (int i = 0; i < count; i++) {
        summary_merge(round, &workers[i].summary);
        out_of_memory |= workers[i].out_of_memory;
    }
    trainer->games += round->games;
    if (trainer->games == round_end)
        open_stage(trainer->network, round);
    return !out_of_memory || error_no_memory(error);
}
