/* A whole tournament on this machine: the three steps, with a thread for each batch. */
#include <math.h>
#include <pthread.h>

#include "judge/tournament/memory_gate.h"
#include "judge/tournament/state.h"
#include "sandbox/host.h"
#include "validator/support/format.h"
#include "validator/support/thread_pool.h"

#define BUILD_FRACTION 0.1 /* of the progress */

struct local_run {
    struct tournament *tournament;
    pthread_mutex_t lock; /* over the tournament */
    struct program *programs[ENTRANT_LIMIT];
    struct duelist duelists[ENTRANT_LIMIT];
    const struct match_batch *batches;
    struct memory_gate memory;
    atomic_size_t built, played;
    atomic_bool halt;
};

static void local_run_free(struct local_run *run)
{
    for (size_t i = 0; i < run->tournament->spec.count; i++)
        program_close(&run->programs[i]);
    pthread_mutex_destroy(&run->lock);
}

static struct program *build_program(const struct tournament *tournament,
                                     const struct tournament_entry *entry, struct result *result)
{
    AUTO_SUBMISSION struct submission submission = {0};
    struct grading grading = tournament->grading;
    grading.overrides = entry->overrides;
    if (!entry_has_files(entry))
        return program_build(&tournament->grading, entry->submission, result);
    return tournament_open_entry(tournament, entry, &submission, result)
               ? program_build_opened(&grading, &submission, result)
               : NULL;
}

static bool build_entry(void *context, size_t entry, struct error *error)
{
    struct local_run *run = context;
    const struct entrant *entrant = &run->tournament->entrants[entry];
    const char *name = entrant->entry->name;
    AUTO_RESULT struct result result = {0};
    if (!entrant->entry->submission)
        return error_set(error, "%s has no submission on this machine", name);
    if (!entrant->admitted || entrant->plays)
        run->programs[entry] = build_program(run->tournament, entrant->entry, &result);
    run->duelists[entry] = (struct duelist){name, run->programs[entry]};
    run->built++;
    pthread_mutex_lock(&run->lock);
    const bool admitted = tournament_admit(run->tournament, entry, &result, error);
    pthread_mutex_unlock(&run->lock);
    return admitted && (!entrant->plays || run->programs[entry] ||
                        error_set(error, "%s built earlier, but does not build now: %s", name,
                                  strbuf_text(&result.message)));
}

/* `again` is for a batch that memory ran out under. It is played alone, and is no new progress. */
static bool play_and_merge(struct local_run *run, const struct match_batch *batch, bool again,
                           bool *out_of_memory, struct error *error)
{
    const struct match_batch_host host = {run->tournament->grading.problem->rules, run->duelists, &run->halt,
                                          again ? NULL : &run->played};
    const double taken_mb = memory_gate_enter(&run->memory, batch, run->duelists, again);
    const int64_t kills = host_oom_kills();
    AUTO_JSON cJSON *played = match_batch_play(batch, &host, error);
    *out_of_memory = !played && !run->halt && host_oom_kills() > kills;
    pthread_mutex_lock(&run->lock);
    const bool merged = played && tournament_merge(run->tournament, played, error);
    if (merged)
        memory_gate_learn(&run->memory, tournament_games(run->tournament, batch->first_match - 1),
                          match_batch_games(batch));
    pthread_mutex_unlock(&run->lock);
    memory_gate_leave(&run->memory, taken_mb);
    return merged;
}

static bool play_batch(void *context, size_t index, struct error *error)
{
    struct local_run *run = context;
    const struct match_batch *batch = &run->batches[index];
    bool out_of_memory;
    if (play_and_merge(run, batch, false, &out_of_memory, error) ||
        (out_of_memory && play_and_merge(run, batch, true, &out_of_memory, error)))
        return true;
    const struct tournament_plan *plan = &run->tournament->spec.plan;
    return out_of_memory &&
           error_set(
               error,
               "the programs of match batch %u do not fit in the %s MB of memory that are free, even with "
               "no other batch beside them. Run the command again with more memory, and it continues%s",
               batch->number, format_number(floor((double)host_memory_room() / BOX_MB)).text,
               plan->system == PAIRING_SWISS || plan->group == 1
                   ? ""
                   : ". Or start a new tournament with --group 1, which runs two programs in a batch");
}

static void report_progress(void *context)
{
    struct local_run *run = context;
    const struct tournament *tournament = run->tournament;
    const struct tournament_spec *spec = &tournament->spec;
    const double done = (double)(run->batches ? run->played : run->built);
    const double all = (double)(run->batches ? 2 * tournament->match_total : spec->count);
    char step[128];
    snprintf(step, sizeof step, run->batches ? "Playing: %s of %s games" : "Building: %s of %s entries",
             format_number(done).text, format_number(all).text);
    if (done > all)
        snprintf(step, sizeof step, "Timing again what a busy machine disturbed");
    grading_progress(spec->grading, step,
                     run->batches ? BUILD_FRACTION + (1 - BUILD_FRACTION) * fmin(done / all, 1)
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
    AUTO(local_run_free)
    struct local_run run = {tournament, .lock = PTHREAD_MUTEX_INITIALIZER, .memory = MEMORY_GATE_INIT};
    const int threads = tournament->grading.threads;
    for (;;) {
        AUTO_FREE struct match_batch *batches = NULL;
        size_t count = 0;
        const bool listed = is_all_admitted(tournament);
        if (listed && !tournament_list(tournament, &batches, &count, error))
            return false;
        if (listed && !count)
            return true;
        memory_gate_learn(&run.memory, tournament->games, 2 * tournament->match_count);
        /* So a tournament that is over builds nothing. */
        run.batches = run.built ? batches : NULL;
        run.played = 2 * tournament->merged_matches;
        const struct thread_jobs jobs = {run.built ? count : tournament->spec.count,
                                         threads,
                                         run.built ? play_batch : build_entry,
                                         report_progress,
                                         &run,
                                         &run.halt};
        if (!thread_pool_run(&jobs, error))
            return false;
    }
}
