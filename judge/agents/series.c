/*
 * Each thread takes a block of games and plays it, up to LANES games at a time, so that the player can wait
 * for memory on behalf of several at once. Finished games wait in a ring until all before them are reported.
 */
#include "judge/agents/series.h"

#include <pthread.h>

#include "validator/log/writer.h"
#include "validator/replay/replay.h"
#include "validator/support/thread_pool.h"

enum {
    LANES = 4,
    BLOCK = 128, /* games; one where an agent searches */
    THREAD_LIMIT = 256,
};

struct record {
    struct game_outcome outcome;
    struct strbuf line;
    bool ready;
};

struct schedule {
    const struct series *series;
    uint64_t block, ring_size;
    struct record *ring;
    pthread_mutex_t lock;
    pthread_cond_t room;
    uint64_t taken, reported; /* games */
    bool failed;
    struct error *error;
};

struct lane {
    uint64_t game;
    struct position position;
    struct slides slides;
    struct environment environment;
    struct random player_random, adversary_random;
    struct record *record;
};

/* One thread's working memory for the agents. */
struct contexts {
    const struct series *series;
    struct agent_context *player, *adversary;
};

static const char *adversary_name(const struct series *series)
{
    return series->adversary ? agent_name(series->adversary) : "random";
}

static void begin_game(const struct series *series, struct lane *lane, uint64_t game, struct record *record)
{
    lane->game = game;
    lane->position = position_start(series->rules);
    lane->environment = environment_start(series->seed, game);
    lane->player_random = random_stream(series->seed, RANDOM_PLAYER, game);
    lane->adversary_random = random_stream(series->seed, RANDOM_ADVERSARY, game);
    lane->record = record;
    if (series->logged) {
        strbuf_set_length(&record->line, 0);
        log_write_begin(&record->line, agent_name(series->player), adversary_name(series), 0);
    }
}

static void end_game(const struct series *series, const struct lane *lane)
{
    lane->record->outcome = replay_outcome(series->rules, &lane->position);
    if (series->logged)
        log_write_end(&lane->record->line, adversary_name(series), 0);
}

/* Places the tiles that are due. False if the game ends there. */
static bool place_tiles(const struct contexts *contexts, struct lane *lane)
{
    const struct series *series = contexts->series;
    struct position *position = &lane->position;
    struct placement placement;
    do {
        placement = environment_draw(&lane->environment, series->rules, position);
        if (contexts->adversary)
            placement =
                agent_context_place(contexts->adversary, position, placement, &lane->adversary_random);
        position_place(series->rules, position, placement.cell, placement.tile, placement.hint);
        if (series->logged)
            log_write_placement(&lane->record->line, placement.cell, placement.tile);
    } while (position_tile_is_due(position));
    if (series->watch)
        series->watch(series->context, lane->game, position, placement.cell);
    board_slide_all(series->rules, &position->board, &lane->slides);
    return lane->slides.legal && !(series->until && board_max_tile(&position->board) >= series->until);
}

static void slide_all(const struct contexts *contexts, struct lane *lanes, size_t count)
{
    struct decision turns[LANES];
    for (size_t i = 0; i < count; i++)
        turns[i] = (struct decision){&lanes[i].position, &lanes[i].slides, &lanes[i].player_random, NO_SLIDE};
    agent_context_slide_all(contexts->player, turns, count);
    for (size_t i = 0; i < count; i++) {
        struct lane *lane = &lanes[i];
        const enum direction choice = turns[i].choice;
        position_slide(contexts->series->rules, &lane->position, choice, &lane->slides.after[choice],
                       lane->slides.reward[choice]);
        if (contexts->series->logged)
            log_write_slide(&lane->record->line, choice, lane->slides.reward[choice]);
    }
}

/* Plays the games after the first `next`, up to `end`. */
static void play_block(const struct schedule *schedule, const struct contexts *contexts, uint64_t next,
                       uint64_t end)
{
    struct lane lanes[LANES];
    size_t busy = 0;
    while (busy || next < end) {
        for (; busy < LANES && next < end; next++)
            begin_game(contexts->series, &lanes[busy++], next + 1,
                       &schedule->ring[next % schedule->ring_size]);
        for (size_t i = busy; i--;) {
            if (place_tiles(contexts, &lanes[i]))
                continue;
            end_game(contexts->series, &lanes[i]);
            lanes[i] = lanes[--busy];
        }
        slide_all(contexts, lanes, busy);
    }
}

/* With the lock held. */
static void report_ready(struct schedule *schedule)
{
    const struct series *series = schedule->series;
    while (!schedule->failed && schedule->ring[schedule->reported % schedule->ring_size].ready) {
        struct record *record = &schedule->ring[schedule->reported++ % schedule->ring_size];
        record->ready = false;
        if (record->line.failed)
            schedule->failed = !error_no_memory(schedule->error);
        else
            schedule->failed =
                !series->finished(series->context, &record->outcome, &record->line, schedule->error);
    }
    pthread_cond_broadcast(&schedule->room);
}

static void play_blocks(struct schedule *schedule, const struct contexts *contexts)
{
    const uint64_t games = schedule->series->games;
    pthread_mutex_lock(&schedule->lock);
    while (!schedule->failed && schedule->taken < games) {
        const uint64_t first = schedule->taken;
        const uint64_t end = games - first < schedule->block ? games : first + schedule->block;
        if (end > schedule->reported + schedule->ring_size) {
            pthread_cond_wait(&schedule->room, &schedule->lock);
            continue;
        }
        schedule->taken = end;
        pthread_mutex_unlock(&schedule->lock);
        play_block(schedule, contexts, first, end);
        pthread_mutex_lock(&schedule->lock);
        for (uint64_t game = first; game < end; game++)
            schedule->ring[game % schedule->ring_size].ready = true;
        report_ready(schedule);
    }
    pthread_mutex_unlock(&schedule->lock);
}

static void work(void *context, int thread __attribute__((unused)))
{
    struct schedule *schedule = context;
    const struct series *series = schedule->series;
    struct error error;
    AUTO(agent_context_free) struct agent_context *player = agent_context_new(series->player, &error);
    AUTO(agent_context_free)
    struct agent_context *adversary = series->adversary ? agent_context_new(series->adversary, &error) : NULL;
    if (player && (adversary || !series->adversary)) {
        play_blocks(schedule, &(struct contexts){series, player, adversary});
        return;
    }
    pthread_mutex_lock(&schedule->lock);
    schedule->failed = true;
    *schedule->error = error;
    pthread_mutex_unlock(&schedule->lock);
}

bool series_play(const struct series *series, struct error *error)
{
    const bool slow =
        agent_searches(series->player) || (series->adversary && agent_searches(series->adversary));
    const int wanted = series->watch || series->threads < 1 ? 1 : series->threads;
    const int threads = wanted < THREAD_LIMIT ? wanted : THREAD_LIMIT;
    struct schedule schedule = {
        .series = series,
        .block = slow || series->watch ? 1 : BLOCK,
        .ring_size = (uint64_t)BLOCK * (2 * threads - 1),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .room = PTHREAD_COND_INITIALIZER,
        .error = error,
    };
    schedule.ring = calloc(schedule.ring_size, sizeof *schedule.ring);
    if (!schedule.ring)
        return error_no_memory(error);
    thread_pool_share(threads, work, &schedule);
    for (uint64_t i = 0; i < schedule.ring_size; i++)
        strbuf_free(&schedule.ring[i].line);
    free(schedule.ring);
    return !schedule.failed;
}
