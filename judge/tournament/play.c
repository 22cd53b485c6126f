/* A whole tournament on this machine: the three steps, with a thread for each table. */
#include <pthread.h>

#include "judge/tournament/state.h"
#include "validator/support/format.h"
#include "validator/support/thread_pool.h"

#define BUILD_FRACTION 0.1 /* of the progress */

struct hall {
    struct tournament *tournament;
    pthread_mutex_t lock; /* over the tournament */
    struct program *programs[ENTRANT_LIMIT];
    struct duelist duelists[ENTRANT_LIMIT];
    const struct match_batch *tables;
    atomic_size_t built, played;
    atomic_bool halt;
};

static void hall_free(struct hall *hall)
{
    for (size_t i = 0; i < hall->tournament->spec.count; i++)
        program_close(&hall->programs[i]);
    pthread_mutex_destroy(&hall->lock);
}

static bool build_entry(void *context, size_t entry, struct error *error)
{
    struct hall *hall = context;
    const struct entrant *entrant = &hall->tournament->entrants[entry];
    const char *name = entrant->entry->name;
    AUTO_RESULT struct result result = {0};
    if (!entrant->entry->submission)
        return error_set(error, "%s has no submission on this machine", name);
    if (!entrant->admitted || entrant->plays)
        hall->programs[entry] =
            program_build(&hall->tournament->grading, entrant->entry->submission, &result);
    hall->duelists[entry] = (struct duelist){name, hall->programs[entry]};
    hall->built++;
    pthread_mutex_lock(&hall->lock);
    const bool admitted = tournament_admit(hall->tournament, entry, &result, error);
    pthread_mutex_unlock(&hall->lock);
    return admitted &&
           (!entrant->plays || hall->programs[entry] ||
            error_set(error, "%s was built before, and now is not: %s", name, strbuf_text(&result.message)));
}

static bool play_table(void *context, size_t index, struct error *error)
{
    struct hall *hall = context;
    const struct match_batch_host host = {hall->tournament->grading.problem->rules, hall->duelists,
                                          &hall->halt, &hall->played};
    AUTO_JSON cJSON *played = match_batch_play(&hall->tables[index], &host, error);
    if (!played)
        return false;
    pthread_mutex_lock(&hall->lock);
    const bool merged = tournament_merge(hall->tournament, played, error);
    pthread_mutex_unlock(&hall->lock);
    return merged;
}

static void tell_progress(void *context)
{
    struct hall *hall = context;
    const struct tournament *tournament = hall->tournament;
    const struct tournament_spec *spec = &tournament->spec;
    if (spec->stop && *spec->stop)
        hall->halt = true;
    const double done = (double)(hall->tables ? hall->played : hall->built);
    const double all = (double)(hall->tables ? 2 * tournament->match_total : spec->count);
    char step[128];
    snprintf(step, sizeof step, hall->tables ? "Playing: %s of %s games" : "Building: %s of %s entries",
             format_number(done).text, format_number(all).text);
    grading_progress(spec->grading, step,
                     hall->tables ? BUILD_FRACTION + (1 - BUILD_FRACTION) * done / all
                                  : BUILD_FRACTION * done / all);
}

static bool is_all_admitted(const struct tournament *tournament)
{
    for (size_t i = 0; i < tournament->spec.count; i++)
        if (!tournament->entrants[i].admitted)
            return false;
    return true;
}

bool tournament_play(struct tournament *tournament, struct error *error)
{
    AUTO(hall_free) struct hall hall = {tournament, .lock = PTHREAD_MUTEX_INITIALIZER};
    const int threads = tournament->grading.threads;
    for (;;) {
        AUTO_FREE struct match_batch *tables = NULL;
        size_t count = 0;
        const bool listed = is_all_admitted(tournament);
        if (listed && !tournament_list(tournament, &tables, &count, error))
            return false;
        if (listed && !count)
            return true;
        /* So a tournament that is over builds nothing. */
        hall.tables = hall.built ? tables : NULL;
        hall.played = 2 * tournament->merged_matches;
        const struct thread_jobs crew = {hall.built ? count : tournament->spec.count,
                                         threads,
                                         hall.built ? play_table : build_entry,
                                         tell_progress,
                                         &hall,
                                         &hall.halt};
        if (!thread_pool_run(&crew, error))
            return false;
    }
}
