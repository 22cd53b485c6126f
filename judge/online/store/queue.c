#include "judge/online/store/queue.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#include "judge/online/clock.h"
#include "judge/online/store/jobs.h"
#include "judge/online/store/uploads.h"
#include "validator/support/suggest.h"

#define JOB_COLUMNS "id, kind, subject, detail AS \"detail{}\", rejudge_id, version_id, attempts, worker"

/* Of the job `j`. A submission is judged by the version that is live when its job starts. */
#define JOB_VERSION                                                                                          \
    "CASE j.kind WHEN 'grade' THEN (SELECT q.version_id FROM problems q WHERE q.id = j.problem_id) "         \
    "WHEN 'tournament' THEN (SELECT t.version_id FROM tournaments t WHERE t.id = j.subject) "                \
    "WHEN 'check' THEN j.subject ELSE j.version_id END"

/* Not MIN and MAX: a plan that PostgreSQL kept while the queue was empty would read every job for those. */
static int64_t next_turn(struct db *db, const char *lane)
{
    AUTO_JSON cJSON *row =
        db_row(db,
               "SELECT COALESCE((SELECT turn FROM jobs WHERE running = 0 ORDER BY turn LIMIT 1), "
               "(SELECT turn FROM jobs WHERE running = 1 ORDER BY turn DESC LIMIT 1)) AS served, "
               "(SELECT turn FROM jobs WHERE lane = $1 ORDER BY turn DESC LIMIT 1) AS own",
               lane);
    const int64_t served = row_int(row, "served"), own = row_int(row, "own");
    return 1 + (own > served ? own : served);
}

void queue_add(struct db *db, const struct new_job *job)
{
    char lane[32];
    if (job->rejudge)
        snprintf(lane, sizeof lane, REJUDGE_LANE "%" PRId64, job->rejudge);
    else if (job->kind == JOB_BATCHES)
        snprintf(lane, sizeof lane, "tournament %" PRId64, job->subject);
    else
        snprintf(lane, sizeof lane, "user %" PRId64, job->user);
    const int64_t turn = next_turn(db, lane);
    db_defer(db,
             "INSERT INTO jobs (kind, subject, detail, rejudge_id, problem_id, version_id, lane, turn, "
             "created_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
             job_kind_names[job->kind], job->subject, job->detail, db_optional(job->rejudge), job->problem,
             db_optional(job->version), lane, turn, clock_now());
    db_announce(db);
}

int queue_find_held(struct db *db, struct ticket ticket, const char *prefix)
{
    AUTO_JSON cJSON *job =
        db_row(db, "SELECT kind, worker FROM jobs WHERE id = $1 AND lease = $2", ticket.job, ticket.lease);
    return job && strncmp(row_text(job, "worker") ?: "", prefix, strlen(prefix)) == 0
               ? suggest_find(row_text(job, "kind"), job_kind_names)
               : -1;
}

bool queue_job_has_input(struct db *db, int64_t job, const char *tree)
{
    AUTO_JSON cJSON *row = db_row(db, "SELECT " JOB_COLUMNS " FROM jobs WHERE id = $1", job);
    return row && job_has_input(db, row, tree);
}

cJSON *queue_counts(struct db *db)
{
    return db_row(db, "SELECT (SELECT COUNT(*) FROM jobs WHERE running = 0) AS waiting, "
                      "(SELECT COUNT(*) FROM jobs WHERE running = 1) AS running, "
                      "(SELECT created_at FROM jobs WHERE running = 0 ORDER BY id LIMIT 1) AS oldest");
}

#define JOB_VIEW                                                                                             \
    "SELECT j.id, j.kind, CASE WHEN j.running = 1 THEN 'running' ELSE 'queued' END AS state, "               \
    "p.name AS problem, u.name AS \"user\", s.id AS submission, j.attempts, j.worker, j.step, j.fraction, "  \
    "j.created_at FROM jobs j JOIN problems p ON p.id = j.problem_id "                                       \
    "LEFT JOIN submissions s ON s.id = j.subject AND j.kind IN ('grade', 'rejudge') "                        \
    "LEFT JOIN users u ON u.id = s.user_id WHERE p.course_id = $1 AND j.running = $2 "                       \
    "ORDER BY j.turn, j.id LIMIT $3"

/* Says which machines have turned a waiting job down, and why. */
static void add_lacks(struct db *db, cJSON *job, bool any)
{
    cJSON *rows =
        any ? db_rows(
                  db,
                  "SELECT m.machine, m.lacks FROM jobs j JOIN unfit_machines m ON m.version_id = " JOB_VERSION
                  " WHERE j.id = $1 ORDER BY m.machine LIMIT 10",
                  row_int(job, "id"))
            : NULL;
    cJSON_AddItemToObject(job, "turned_down_by", rows ?: cJSON_CreateArray());
}

cJSON *queue_view(struct db *db, int64_t course)
{
    enum {
        SHOWN = 500
    };
    cJSON *view = queue_counts(db);
    cJSON_DeleteItemFromObject(view, "oldest");
    cJSON *jobs = cJSON_AddArrayToObject(view, "jobs");
    for (int running = 1; running >= 0; running--) {
        AUTO_JSON cJSON *rows = db_rows(db, JOB_VIEW, course, running, SHOWN - cJSON_GetArraySize(jobs));
        const bool turned_down = !running && db_int(db, "SELECT 1 FROM unfit_machines LIMIT 1");
        while (jobs && rows && rows->child) {
            add_lacks(db, rows->child, turned_down);
            cJSON_AddItemToArray(jobs, cJSON_DetachItemFromArray(rows, 0));
        }
    }
    return view;
}

static int64_t lease_end(double seconds)
{
    return clock_now() + (int64_t)(seconds * 1000);
}

/* A worker's name is its machine's, a slash and a number. */
static char *machine_of(const char *worker)
{
    const char *slash = strrchr(worker, '/');
    const bool numbered = slash && !slash[1 + strspn(slash + 1, "0123456789")];
    return strndup(worker, numbered ? (size_t)(slash - worker) : strlen(worker));
}

/* Leases the first waiting job, past the versions that the machine $1 has turned down until after $2. */
#define LEASE_FIRST                                                                                          \
    "UPDATE jobs AS j SET running = 1, attempts = attempts + 1, lease = $3, lease_ends = $4, worker = $5, "  \
    "version_id = " JOB_VERSION " WHERE id = (SELECT j.id FROM jobs j WHERE j.running = 0 "                  \
    "AND COALESCE(" JOB_VERSION ", 0) NOT IN "                                                               \
    "(SELECT version_id FROM unfit_machines WHERE machine = $1 AND retry_at > $2) "                          \
    "ORDER BY j.turn, j.id LIMIT 1 "

static cJSON *lease_job(struct db *db, const char *worker, int64_t lease, double seconds)
{
    AUTO_FREE char *machine = machine_of(worker);
    const int64_t now = clock_now(), end = lease_end(seconds);
    return db_is_concurrent(db)
               ? db_row(db, LEASE_FIRST "FOR UPDATE OF j SKIP LOCKED) RETURNING " JOB_COLUMNS, machine, now,
                        lease, end, worker)
               : db_row(db, LEASE_FIRST ") RETURNING " JOB_COLUMNS, machine, now, lease, end, worker);
}

cJSON *queue_claim(struct db *db, const char *worker, double lease_seconds)
{
    /* An idle worker takes no lock. It looks at the end of the index, where no served jobs linger. */
    if (!db_int(db, "SELECT 1 FROM jobs WHERE running = 0 ORDER BY turn DESC, id DESC LIMIT 1"))
        return NULL;
    const int64_t lease = (int64_t)randombytes_random() << 16 | randombytes_uniform(1 << 16);
    db_begin_unsynced(db);
    AUTO_JSON cJSON *job = lease_job(db, worker, lease, lease_seconds);
    AUTO_JSON cJSON *order = job ? cJSON_CreateObject() : NULL;
    if (order) {
        cJSON_AddNumberToObject(order, "format", ORDER_FORMAT);
        cJSON_AddNumberToObject(order, "id", row_number(job, "id"));
        cJSON_AddNumberToObject(order, "lease", (double)lease);
        cJSON_AddNumberToObject(order, "lease_seconds", lease_seconds);
        json_add_text(order, "kind", row_text(job, "kind"));
        job_describe(db, job, order);
    }
    return db_commit(db) ? TAKE(order) : NULL;
}

bool queue_renew(struct db *db, struct ticket ticket, double lease_seconds, const char *step, double fraction)
{
    db_begin_unsynced(db);
    const bool held =
        db_run(db, "UPDATE jobs SET lease_ends = $3, step = $4, fraction = $5 WHERE id = $1 AND lease = $2",
               ticket.job, ticket.lease, lease_end(lease_seconds), step, fraction);
    return db_commit(db) && held;
}

/* Begins the transaction, and takes the job's row for it. */
static cJSON *take(struct db *db, struct ticket ticket)
{
    db_begin_concurrent(db);
    return db_row(db, "UPDATE jobs SET lease = NULL WHERE id = $1 AND lease = $2 RETURNING " JOB_COLUMNS,
                  ticket.job, ticket.lease);
}

static void put_back(struct db *db, const cJSON *job, bool tried)
{
    db_run(db,
           "UPDATE jobs SET running = 0, attempts = attempts - $2, lease_ends = NULL, worker = NULL, "
           "step = NULL, fraction = NULL WHERE id = $1",
           row_int(job, "id"), !tried);
    db_announce(db);
}

static void turn_down(struct db *db, const cJSON *job, const char *lacks)
{
    AUTO_FREE char *machine = machine_of(row_text(job, "worker") ?: "");
    db_run(db,
           "INSERT INTO unfit_machines (machine, version_id, lacks, retry_at) SELECT $2, " JOB_VERSION
           ", $3, $4 FROM jobs j WHERE j.id = $1 ON CONFLICT (machine, version_id) "
           "DO UPDATE SET lacks = excluded.lacks, retry_at = excluded.retry_at",
           row_int(job, "id"), machine, lacks, lease_end(UNFIT_SECONDS));
    put_back(db, job, false);
}

static bool store_outcome(struct db *db, struct ticket ticket, const cJSON *outcome, const char *outputs)
{
    db_begin_concurrent(db);
    AUTO_JSON cJSON *job = db_row(db, "DELETE FROM jobs WHERE id = $1 AND lease = $2 RETURNING " JOB_COLUMNS,
                                  ticket.job, ticket.lease);
    if (job && !job_store_outcome(db, job, outcome, outputs)) {
        db_rollback(db);
        return queue_release(db, ticket);
    }
    if (job && outputs)
        files_keep(db, 0, outputs, json_get(outcome, "files"));
    return db_commit(db) && job;
}

bool queue_finish(struct db *db, struct ticket ticket, const cJSON *outcome, const char *outputs)
{
    if (!row_text(outcome, "lacks"))
        return store_outcome(db, ticket, outcome, outputs);
    AUTO_JSON cJSON *job = take(db, ticket);
    if (job)
        turn_down(db, job, row_text(outcome, "lacks"));
    return db_commit(db) && job;
}

bool queue_fail(struct db *db, struct ticket ticket, const char *cause)
{
    AUTO_JSON cJSON *job = take(db, ticket);
    if (job && row_int(job, "attempts") < JOB_ATTEMPTS) {
        put_back(db, job, true);
    } else if (job) {
        job_give_up(db, job, cause);
        db_run(db, "DELETE FROM jobs WHERE id = $1", ticket.job);
    }
    return db_commit(db) && job;
}

bool queue_release(struct db *db, struct ticket ticket)
{
    AUTO_JSON cJSON *job = take(db, ticket);
    if (job)
        put_back(db, job, false);
    return db_commit(db) && job;
}

static struct ticket ticket_of(const cJSON *job)
{
    return (struct ticket){row_int(job, "id"), row_int(job, "lease")};
}

void queue_expire(struct db *db)
{
    AUTO_JSON cJSON *lost =
        db_rows(db, "SELECT id, lease FROM jobs WHERE running = 1 AND lease_ends < $1", clock_now());
    FOREACH_ROW (job, lost)
        queue_fail(db, ticket_of(job), "Its worker stopped answering.");
    /* A machine that still lacks something says so again, so an old note is of one that is fixed or gone. */
    const int64_t old = lease_end(-UNFIT_SECONDS);
    if (db_int(db, "SELECT 1 FROM unfit_machines WHERE retry_at < $1 LIMIT 1", old)) {
        db_begin_unsynced(db);
        db_run(db, "DELETE FROM unfit_machines WHERE retry_at < $1", old);
        db_commit(db);
    }
}

void queue_recover(struct db *db, const char *dead)
{
    db_begin(db);
    AUTO_JSON cJSON *lost =
        db_rows(db,
                "UPDATE jobs SET crashes = crashes + 1 "
                "WHERE running = 1 AND substr(worker, 1, length($1)) = $1 RETURNING id, lease, crashes",
                dead);
    db_commit(db);
    FOREACH_ROW (job, lost) {
        if (row_int(job, "crashes") <= JOB_CRASHES)
            queue_release(db, ticket_of(job));
        else
            queue_fail(db, ticket_of(job), "The server stopped unexpectedly each time that it ran this job.");
    }
}

void queue_extend(struct db *db, double lease_seconds)
{
    db_begin(db);
    db_run(db, "UPDATE jobs SET lease_ends = $1 WHERE running = 1 AND lease_ends < $1",
           lease_end(lease_seconds));
    db_commit(db);
}
