#include "judge/online/rejudge_runner.h"

#include <inttypes.h>
#include <math.h>

#include "judge/online/clock.h"
#include "judge/online/regrading.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/rejudge_steps.h"
#include "validator/support/seconds.h"

/* So long that the thread's turn at one rejudge is worth opening its version for. */
#define TURN_SECONDS 2.0

static bool do_one(const struct home *home, struct db *db, struct rejudge_work *work,
                   struct open_version *version, int64_t id, struct error *error)
{
    if (work->applying) {
        AUTO_JSON cJSON *extended = rejudge_apply_to_user(db, work, id);
        return regrade_applied(home, db, extended, work->event, version, error);
    }
    if (work->regrade)
        return regrade_preview(db, work->id, version, id, error);
    rejudge_queue_submission(db, work, id);
    return true;
}

/* In its transaction. */
static bool take_step(const struct home *home, struct db *db, struct rejudge_work *work,
                      struct open_version *version, struct error *error)
{
    AUTO_JSON cJSON *rows = rejudge_work_next(db, work);
    if (!cJSON_GetArraySize(rows)) {
        rejudge_work_finish(db, work);
        return true;
    }
    FOREACH_ROW (row, rows) {
        if (!row_flag(row, "skip") && !do_one(home, db, work, version, row_int(row, "id"), error))
            return false;
        work->next = row_int(row, "id") + 1;
        if (db_should_yield(db))
            break;
    }
    rejudge_work_save(db, work);
    return true;
}

static bool run_for(const struct rejudge_runner *runner, struct db *db, int64_t rejudge, double seconds,
                    struct error *error)
{
    struct rejudge_work work;
    if (!rejudge_work_get(db, rejudge, &work))
        return db_check(db, error);
    /* It copies files, so it comes before the lock. Queueing jobs does not need it. */
    AUTO(version_close) struct open_version version = {0};
    AUTO_JSON cJSON *stored = version_get(db, work.version);
    if (!db_check(db, error) ||
        ((work.regrade || work.applying) && !version_open(&runner->home->blobs, stored, &version, error)))
        return false;
    const double end = seconds_now() + seconds;
    db_begin(db);
    while (!*runner->stopping && seconds_now() < end && rejudge_work_get(db, rejudge, &work)) {
        if (!take_step(runner->home, db, &work, &version, error)) {
            db_rollback(db);
            return false;
        }
        db_yield(db);
    }
    db_commit(db);
    return db_check(db, error);
}

bool rejudge_run(const struct rejudge_runner *runner, struct db *db, int64_t rejudge, struct error *error)
{
    return run_for(runner, db, rejudge, INFINITY, error);
}

/* False if there was nothing to do, or it failed. */
static bool take_turn(const struct rejudge_runner *runner)
{
    AUTO_DB struct db *db = db_acquire(runner->home->database);
    const int64_t rejudge = rejudge_find_work(db);
    struct error error;
    if (!rejudge || run_for(runner, db, rejudge, TURN_SECONDS, &error))
        return rejudge;
    log_line(runner->log, "rejudge %" PRId64 " cannot go on for now: %s", rejudge, error.message);
    db_release(&db);
    db = db_acquire(runner->home->database);
    rejudge_work_fail(db, rejudge, error.message);
    return false;
}

static void *run(void *context)
{
    struct rejudge_runner *runner = context;
    while (!*runner->stopping) {
        if (take_turn(runner))
            continue;
        const struct timespec until = clock_after(1);
        sem_clockwait(&runner->woken, CLOCK_MONOTONIC, &until);
    }
    return NULL;
}

bool rejudge_runner_start(struct rejudge_runner *runner, struct error *error)
{
    sem_init(&runner->woken, 0, 0);
    errno = pthread_create(&runner->thread, NULL, run, runner);
    runner->started = !errno;
    return runner->started || error_errno(error, "cannot start the thread for regrades");
}

void rejudge_runner_wake(struct rejudge_runner *runner)
{
    sem_post(&runner->woken);
}

void rejudge_runner_stop(struct rejudge_runner *runner)
{
    if (!runner->started)
        return;
    rejudge_runner_wake(runner);
    pthread_join(runner->thread, NULL);
    runner->started = false;
}
