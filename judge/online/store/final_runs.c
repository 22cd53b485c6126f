#include "judge/online/store/final_runs.h"

#include <string.h>

#include "judge/online/clock.h"
#include "judge/online/secrets.h"
#include "judge/online/store/counting.h"
#include "judge/online/store/deadlines.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/rejudge_sql.h"
#include "judge/online/store/reruns.h"
#include "judge/online/store/teams.h"

/* Each student's counted submission `s`. */
#define COUNTED                                                                                              \
    "FROM problems p JOIN courses c ON c.id = p.course_id JOIN standings t ON t.problem_id = p.id "          \
    "JOIN submissions s ON s.id = t.counted_id "                                                             \
    "JOIN members m ON m.course_id = p.course_id AND m.user_id = t.user_id AND m.role = 'student' "

/*
 * How many submissions of the student of the standing `t` wait for a job. It is not an EXISTS, which
 * PostgreSQL turns into a join that compares every student with every waiting submission.
 */
#define WORK_QUEUED                                                                                          \
    "(SELECT COUNT(*) FROM submissions s "                                                                   \
    "WHERE s.id IN (SELECT submission_id FROM authors WHERE problem_id = p.id AND user_id = t.user_id) "     \
    "AND (s.result_id IS NULL OR " HAS_RERUN ")) "

/*
 * Those that have had no run, of students who have nothing on its way that could count instead. The CASE has
 * the costly test made last.
 */
#define CANDIDATES                                                                                           \
    "SELECT s.id, p.id AS problem_id, t.user_id, s.submitted_at AS submitted, "                              \
    "p.final_asked_at AS asked " COUNTED "WHERE c.archived = 0 AND " IS_PROVISIONAL                          \
    "AND NOT " IS_HALF_APPLIED "AND CASE WHEN s.final_run IS NULL AND s.passed_over = 0 THEN " WORK_QUEUED   \
    "END = 0 "

static bool is_time(struct db *db, const cJSON *candidate, int64_t now)
{
    const struct deadline own =
        deadline_get(db, row_int(candidate, "problem_id"), row_int(candidate, "user_id"));
    const int64_t submitted = row_int(candidate, "submitted");
    return (submitted <= own.due && own.due < now) || strcmp(deadline_state(&own, now), "closed") == 0 ||
           (submitted <= row_int(candidate, "asked") && own.extended_to < now);
}

static void start(struct db *db, int64_t problem, int64_t user, int64_t submission)
{
    const struct secret seed = seed_new();
    db_run(db, "UPDATE problems SET final_seed = $2 WHERE id = $1 AND final_seed IS NULL", problem,
           seed.text);
    db_run(db,
           "UPDATE submissions SET final_run = 'waiting', seed = (SELECT final_seed FROM problems "
           "WHERE id = $2) WHERE id = $1",
           submission, problem);
    rerun_add(db, submission, version_live(db, problem));
    /* One with 0 has had no luck, and may yet win its points in a rejudge. One may count for a former
     * teammate. */
    db_run(db,
           "UPDATE submissions SET passed_over = 1 "
           "WHERE id IN " AUTHORED "AND final_run IS NULL AND grade > 0 "
           "AND NOT EXISTS (SELECT 1 FROM standings WHERE counted_id = submissions.id)",
           problem, user);
    standings_refresh_submission(db, submission);
}

/* Under the lock, it asks again. A team's submission is a candidate for each of its authors. */
static void start_if_due(struct db *db, int64_t submission, int64_t now)
{
    AUTO_JSON cJSON *candidates = db_rows(db, CANDIDATES "AND s.id = $1 ORDER BY t.user_id", submission);
    FOREACH_ROW (candidate, candidates)
        if (is_time(db, candidate, now))
            start(db, row_int(candidate, "problem_id"), row_int(candidate, "user_id"), submission);
}

void final_runs_start_due(struct db *db)
{
    /* It looks first without the lock, since there is seldom anything to start. */
    const int64_t now = clock_now();
    AUTO_JSON cJSON *candidates = db_rows(
        db,
        CANDIDATES
        "AND (p.due_at < $1 OR p.closes_at < $1 OR p.final_asked_at IS NOT NULL) ORDER BY p.id, t.user_id",
        now);
    FOREACH_ROW (candidate, candidates) {
        if (!is_time(db, candidate, now))
            continue;
        db_begin(db);
        start_if_due(db, row_int(candidate, "id"), now);
        if (db_should_yield(db))
            db_yield(db);
    }
    db_commit(db);
}

static void retry_failed(struct db *db, int64_t problem)
{
    AUTO_JSON cJSON *failed = db_rows(
        db, "SELECT id FROM submissions WHERE problem_id = $1 AND final_run = 'failed' ORDER BY id", problem);
    FOREACH_ROW (row, failed) {
        db_begin(db);
        if (db_run(db,
                   "UPDATE submissions SET final_run = 'waiting', final_failure = NULL "
                   "WHERE id = $1 AND final_run = 'failed'",
                   row_int(row, "id")))
            rerun_add(db, row_int(row, "id"), version_live(db, problem));
        if (db_should_yield(db))
            db_yield(db);
    }
    db_commit(db);
}

void final_runs_ask(struct db *db, const struct event *event)
{
    db_begin(db);
    db_run(db, "UPDATE problems SET final_asked_at = $2 WHERE id = $1", event->problem, clock_now());
    event_add(db, event, "final_run.start", "for the work so far");
    db_commit(db);
    retry_failed(db, event->problem);
    final_runs_start_due(db);
}

bool final_runs_exist(struct db *db, int64_t problem)
{
    return db_int(db, "SELECT 1 FROM submissions WHERE problem_id = $1 AND final_run IS NOT NULL LIMIT 1",
                  problem);
}

/* Why the seed must stay secret, or NULL. */
static const char *reason_for_secrecy(struct db *db, int64_t problem)
{
    const int64_t now = clock_now();
    const struct deadline class = deadline_get(db, problem, 0);
    if (class.archived)
        return NULL;
    if (strcmp(deadline_state(&class, now), "closed") != 0)
        return "Students can still submit, because the problem has not closed.";
    AUTO_JSON cJSON *extended = db_rows(db, "SELECT user_id FROM extensions WHERE problem_id = $1", problem);
    FOREACH_ROW (row, extended) {
        const struct deadline own = deadline_get(db, problem, row_int(row, "user_id"));
        if (strcmp(deadline_state(&own, now), "closed") != 0)
            return "A student with an extension can still submit.";
    }
    const bool owed =
        db_int(db, "SELECT 1 " COUNTED "WHERE p.id = $1 AND " IS_PROVISIONAL "LIMIT 1", problem) ||
        db_int(db, "SELECT 1 FROM jobs WHERE problem_id = $1 AND kind = 'grade' LIMIT 1", problem);
    return owed ? "Some students have not had their final run yet." : NULL;
}

cJSON *final_runs_view(struct db *db, int64_t problem)
{
    cJSON *view = db_row(db,
                         "SELECT final_run AS \"enabled?\", final_asked_at AS asked_at, "
                         "final_seed IS NOT NULL AS \"secret?\" FROM problems WHERE id = $1",
                         problem);
    if (!view)
        return NULL;
    json_add_text(view, "cannot_release",
                  row_flag(view, "secret") ? reason_for_secrecy(db, problem) : "No games are secret.");
    cJSON_AddItemToObject(view, "students",
                          db_rows(db,
                                  "SELECT u.name AS \"user\", s.id AS submission, s.grade, s.full_marks, "
                                  "CASE WHEN s.ranked = 1 THEN 'tournament' ELSE COALESCE(s.final_run, "
                                  "'provisional') END AS state, "
                                  "s.final_failure AS failure " COUNTED "JOIN users u ON u.id = t.user_id "
                                  "WHERE p.id = $1 AND p.final_run = 1 ORDER BY lower(u.name)",
                                  problem));
    return view;
}

void final_runs_release(struct db *db, const struct event *event)
{
    db_run(db, "UPDATE problems SET final_seed = NULL WHERE id = $1", event->problem);
    event_add(db, event, "final_run.release", "the seed and the games are no longer secret");
}

#define RECONSIDER "UPDATE submissions SET passed_over = 0 WHERE passed_over = 1 AND "

bool final_runs_reconsider(struct db *db, int64_t problem, int64_t user, int64_t after)
{
    return user ? db_run(db, RECONSIDER "id IN " AUTHORED "AND submitted_at > $3", problem, user, after)
                : db_run(db, RECONSIDER "problem_id = $1 AND submitted_at > $2", problem, after);
}
