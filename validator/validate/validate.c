/*
 * Threads take chunks from the reader in turn, check them in parallel, and merge their results in the order
 * of the chunks. So the result is the same for any number of threads, and memory does not grow with the log,
 * but for the audit's 16 bytes a game.
 */
#include "validator/validate/validate.h"

#include <inttypes.h>
#include <pthread.h>

#include "validator/audit/audit.h"
#include "validator/diagnose/diagnose.h"
#include "validator/log/cursor.h"
#include "validator/support/thread_pool.h"
#include "validator/validate/checker.h"
#include "validator/validate/detect.h"

enum {
    DEFAULT_THREAD_LIMIT = 4,     /* more are rarely quicker than the disk, and each takes memory */
    LARGE_CHUNK = 3 * CHUNK_SIZE, /* such chunks are checked one at a time, to bound memory */
    WAITING_LIMIT = 8,            /* reports that wait for an earlier chunk's, while their threads go on */
};

struct job {
    const struct validate_options *options;
    struct validation *result;
    struct error *error;
    struct check_plan plan;
    struct lanes *lanes;
    struct fingerprinter *fingerprinter;
    enum reward_evidence rewards;

    pthread_mutex_t reading; /* guards the next three */
    struct log_reader reader;
    struct error reader_error;
    uint64_t chunks_read;

    pthread_mutex_t merging; /* guards the rest, and the result */
    pthread_cond_t merged;
    uint64_t chunks_done, lines;
    struct waiting {
        struct chunk_report report;
        bool filled, checked;
    } * waiting; /* [the chunk's number % WAITING_LIMIT] */
    VEC(fingerprint) fingerprints;
    struct symptoms symptoms;
    _Atomic bool failed;
};

static bool fail_for_memory(struct job *job)
{
    job->result->failure = VALIDATE_SYSTEM;
    job->failed = true;
    return error_no_memory(job->error);
}

static void take_faults(struct job *job, struct chunk_report *report)
{
    struct validation *result = job->result;
    for (size_t i = 0; i < report->result.fault_count && result->fault_count < FAULT_LIMIT; i++) {
        struct fault *fault = &result->faults[result->fault_count++];
        *fault = report->faults[i];
        fault->game += result->games;
        fault->line += job->lines;
    }
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        result->fault_counts[kind] += report->result.fault_counts[kind];
    sample_take(&job->symptoms.faulty, &report->faulty);
    sample_take(&job->symptoms.valid, &report->valid);
}

static bool take_result(struct job *job, struct chunk_report *report)
{
    struct validation *result = job->result;
    const struct chunk_result *part = &report->result;
    if (part->overlong_game)
        return error_set(job->error, "game %" PRIu64 " has more moves than the limit of %d",
                         result->games + part->overlong_game, MOVE_LIMIT);
    if (result->games + part->games > GAME_LIMIT)
        return error_set(job->error, "it has more games than the limit of %d", GAME_LIMIT);
    take_faults(job, report);

    FOREACH_ELEMENT (entry, &report->fingerprints)
        *entry += result->games;
    if (!result->fault_count)
        vec_append(&job->fingerprints, report->fingerprints.item, report->fingerprints.count);
    FOREACH_ELEMENT (outcome, &report->outcomes)
        job->options->on_game(job->options->context, outcome);

    if (part->skipped_lines && !result->skipped_lines)
        result->first_skipped_line = job->lines + part->first_skipped_line;
    result->skipped_lines += part->skipped_lines;
    result->games += part->games;
    result->resumed_games += part->resumed_games;
    result->idle_slides += part->idle_slides;
    result->moves += part->moves;
    result->claimed_ms += part->claimed_ms;
    summary_merge(&result->summary, &part->summary);
    job->lines += part->lines;
    return !job->fingerprints.failed || fail_for_memory(job);
}

/* Leaves the report, in exchange for a used one, and merges all those whose turn has come. */
static void merge_in_order(struct job *job, struct chunk_report *report, uint64_t number, bool checked)
{
    pthread_mutex_lock(&job->merging);
    while (number - job->chunks_done >= WAITING_LIMIT)
        pthread_cond_wait(&job->merged, &job->merging);
    struct waiting *slot = &job->waiting[number % WAITING_LIMIT];
    const struct chunk_report used = slot->report;
    *slot = (struct waiting){*report, true, checked};
    *report = used;
    for (; (slot = &job->waiting[job->chunks_done % WAITING_LIMIT])->filled; job->chunks_done++) {
        if (!job->failed)
            job->failed = !(slot->checked ? take_result(job, &slot->report) : fail_for_memory(job));
        slot->filled = false;
    }
    pthread_cond_broadcast(&job->merged);
    pthread_mutex_unlock(&job->merging);
}

/* Until a game tells whether the log has rewards, checking them or not comes to the same. */
static bool detect_rewards(struct job *job, const struct log_chunk *chunk)
{
    AUTO_FREE struct turn *turns = malloc(log_chunk_turn_room(chunk) * sizeof *turns);
    struct log_cursor cursor = log_cursor_start(job->plan.format, chunk);
    for (struct log_game game; turns && !job->rewards && log_cursor_next(&cursor, turns, &game);)
        job->rewards = replay_reward_evidence(job->result->rules, &game);
    job->plan.replay.check_rewards = job->rewards == REWARDS_WRITTEN;
    free(job->lanes);
    job->plan.lanes = job->lanes = lanes_new(&job->plan.replay);
    return turns;
}

/* False once there is no more to do. */
static bool check_one_chunk(struct job *job, struct checker *checker)
{
    pthread_mutex_lock(&job->reading);
    const bool more = !job->failed && log_reader_next(&job->reader, &checker->chunk, &job->reader_error);
    const uint64_t number = job->chunks_read;
    job->chunks_read += more;
    const bool large = more && checker->chunk.bytes.length > LARGE_CHUNK;
    if (!large)
        pthread_mutex_unlock(&job->reading);
    if (!more)
        return false;
    const bool planned = job->rewards || detect_rewards(job, &checker->chunk);
    const bool checked = planned && checker_run(checker, number == 0);
    if (large) {
        checker_shrink(checker);
        pthread_mutex_unlock(&job->reading);
    }
    merge_in_order(job, &checker->report, number, checked);
    return true;
}

struct workers {
    struct job *job;
    struct checker *checker[THREAD_LIMIT];
};

/* Each thread makes its own checker, since the first writes to so much memory take a while. */
static void work(void *context, int thread)
{
    struct workers *workers = context;
    if (thread)
        workers->checker[thread] = checker_new(&workers->job->plan);
    while (workers->checker[thread] && check_one_chunk(workers->job, workers->checker[thread]))
        continue;
}

static int thread_count(const struct validate_options *options)
{
    if (options->threads)
        return options->threads < THREAD_LIMIT ? options->threads : THREAD_LIMIT;
    const int count = usable_cores();
    return count < DEFAULT_THREAD_LIMIT ? count : DEFAULT_THREAD_LIMIT;
}

/* If a thread cannot be started, the validation is only slower. */
static void check_all_chunks(struct job *job, struct checker *own)
{
    while (!job->rewards && check_one_chunk(job, own))
        continue;
    struct workers workers = {job, {own}};
    int count = job->reader.ended || !job->rewards ? 1 : thread_count(job->options);
    thread_pool_share(count, work, &workers);
    while (--count) {
        if (own->tally && workers.checker[count])
            tally_merge(own->tally, workers.checker[count]->tally);
        checker_free(workers.checker[count]);
    }
}

static void drop_advice(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        findings->item[i].message[findings->item[i].fact_length] = '\0';
}

static bool find_cause(struct job *job)
{
    struct validation *result = job->result;
    AUTO_STRBUF struct strbuf diagnosis = {0}, pattern = {0};
    job->symptoms.options = job->plan.replay;
    job->symptoms.faulty_share = 1 - (double)result->summary.games / (double)result->games;
    diagnose(&job->symptoms, &diagnosis, &pattern);
    result->diagnosis = diagnosis.length ? TAKE(diagnosis.data) : NULL;
    if (result->diagnosis)
        drop_advice(&result->audit);
    result->pattern = pattern.length ? TAKE(pattern.data) : NULL;
    return !(diagnosis.failed || pattern.failed) || fail_for_memory(job);
}

static bool conclude(struct job *job, struct tally *tally)
{
    struct validation *result = job->result;
    if (result->fault_count) {
        result->verdict = LOG_INVALID;
        return find_cause(job);
    }
    result->audited = tally && result->resumed_games < result->games;
    if (result->audited && !audit_run(tally, job->fingerprints.item, job->fingerprints.count, AUDIT_THRESHOLD,
                                      &result->audit, job->error))
        return fail_for_memory(job);
    result->verdict = result->audit.count ? LOG_SUSPECT : LOG_VALID;
    return result->verdict == LOG_VALID || find_cause(job);
}

static bool make_plan(struct job *job)
{
    const struct validate_options *options = job->options;
    struct log_format *format = &job->reader.format;
    struct validation *result = job->result;
    if (!options->rules)
        result->detected_rules =
            detect_rules(format, &job->reader.first, !options->no_reward_check, job->error);
    result->rules = options->rules ? options->rules : result->detected_rules;
    if (!result->rules)
        return fail_for_memory(job);
    format->rules = format->rules ? result->rules : NULL;
    const bool audit = !options->no_audit && audit_applies(result->rules);
    job->fingerprinter = audit ? fingerprinter_new(result->rules) : NULL;
    job->rewards = options->no_reward_check ? REWARDS_LEFT_OUT : REWARDS_UNKNOWN;
    job->lines = job->reader.lines_before;
    job->plan = (struct check_plan){
        .format = format,
        .replay = {.rules = result->rules, .partial = options->partial || format->dialect->partial},
        .fingerprinter = job->fingerprinter,
        .keep_outcomes = options->on_game != NULL,
    };
    result->dialect = format->dialect;
    result->reading = format->reading;
    result->skipped_lines = job->reader.banner_lines;
    result->first_skipped_line = job->reader.first_banner_line;
    return !audit || job->fingerprinter || fail_for_memory(job);
}

static bool fail_for_reader(struct job *job)
{
    *job->error = job->reader_error;
    job->result->failure = job->reader.system ? VALIDATE_SYSTEM : VALIDATE_BAD_LOG;
    if (job->lines)
        return error_prefix(job->error, "after line %" PRIu64, job->lines);
    return job->result->games && error_prefix(job->error, "after game %" PRIu64, job->result->games);
}

static bool run_job(struct job *job, struct log_input input)
{
    const struct log_request request = {job->options->rules, job->options->fields};
    if (!log_reader_open_input(&job->reader, input, &request, &job->reader_error))
        return fail_for_reader(job);
    if (!make_plan(job))
        return false;
    job->waiting = calloc(WAITING_LIMIT, sizeof *job->waiting);
    if (!job->waiting || !detect_rewards(job, &job->reader.first))
        return fail_for_memory(job);
    struct checker *checker = checker_new(&job->plan);
    if (!checker)
        return fail_for_memory(job);
    check_all_chunks(job, checker);
    const bool done =
        !job->failed && (job->reader.failed ? fail_for_reader(job) : conclude(job, checker->tally));
    checker_free(checker);
    return done;
}

bool validate_input(struct log_input input, const struct validate_options *options, struct validation *result,
                    struct error *error)
{
    *result = (struct validation){.failure = VALIDATE_BAD_LOG};
    struct job job = {
        .options = options,
        .result = result,
        .error = error,
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .merging = PTHREAD_MUTEX_INITIALIZER,
        .merged = PTHREAD_COND_INITIALIZER,
    };
    const bool done = run_job(&job, input);
    log_reader_close(&job.reader);
    for (int i = 0; job.waiting && i < WAITING_LIMIT; i++)
        chunk_report_free(&job.waiting[i].report);
    free(job.waiting);
    symptoms_free(&job.symptoms);
    vec_free(&job.fingerprints);
    free(job.lanes);
    free(job.fingerprinter);
    return done;
}

void validation_free(struct validation *validation)
{
    free(TAKE(validation->detected_rules));
    free(TAKE(validation->diagnosis));
    free(TAKE(validation->pattern));
}
