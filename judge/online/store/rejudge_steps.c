#include "judge/online/store/rejudge_steps.h"

#include <inttypes.h>

#include "judge/online/clock.h"
#include "judge/online/store/counting.h"
#include "judge/online/store/queue.h"
#include "judge/online/store/rejudge_sql.h"
#include "judge/online/store/submissions.h"
#include "judge/result/regrade.h"

enum {
    ROWS = 200, /* more than a step has time for */
    RETRY_MS = 10000,
};

static const char *kind_name(const struct rejudge_work *work)
{
    return work->regrade ? "regrade" : "rejudge";
}

int64_t rejudge_find_work(struct db *db)
{
    return db_int(db,
                  "SELECT id FROM rejudges WHERE next_id IS NOT NULL AND retry_at <= $1 "
                  "ORDER BY state = 'applying' DESC, total, id LIMIT 1",
                  clock_now());
}

bool rejudge_work_get(struct db *db, int64_t rejudge, struct rejudge_work *work)
{
    AUTO_JSON cJSON *row =
        db_row(db,
               "SELECT j.version_id, j.state, j.kind, j.next_id, j.applied, j.applied_by, p.course_id, p.id "
               "FROM rejudges j JOIN problems p ON p.id = j.problem_id "
               "WHERE j.id = $1 AND j.next_id IS NOT NULL",
               rejudge);
    *work = (struct rejudge_work){
        .id = rejudge,
        .version = row_int(row, "version_id"),
        .applying = row_is(row, "state", "applying"),
        .regrade = row_is(row, "kind", "regrade"),
        .next = row_int(row, "next_id"),
        .applied = row_int(row, "applied"),
        .event = {row_int(row, "applied_by"), row_int(row, "course_id"), row_int(row, "id")},
    };
    return row;
}

cJSON *rejudge_work_next(struct db *db, const struct rejudge_work *work)
{
    if (work->applying)
        return db_rows(db,
                       "SELECT user_id AS id FROM standings WHERE problem_id = $1 AND user_id >= $2 "
                       "ORDER BY user_id LIMIT $3",
                       work->event.problem, work->next, ROWS);
    AUTO_JSON cJSON *row = db_row(db, "SELECT scope, last_id FROM rejudges WHERE id = $1", work->id);
    return db_rows(db,
                   "SELECT s.id, NOT " IN_SCOPE "AS \"skip?\" FROM submissions s "
                   "WHERE s.problem_id = $1 AND s.id BETWEEN $4 AND $5 ORDER BY s.id LIMIT $6",
                   work->event.problem, row_text(row, "scope"), work->regrade, work->next,
                   row_int(row, "last_id"), ROWS);
}

void rejudge_queue_submission(struct db *db, const struct rejudge_work *work, int64_t submission)
{
    queue_add(db, &(struct new_job){.kind = JOB_REJUDGE,
                                    .subject = submission,
                                    .problem = work->event.problem,
                                    .rejudge = work->id,
                                    .version = work->version});
}

void rejudge_work_save(struct db *db, const struct rejudge_work *work)
{
    db_run(db, "UPDATE rejudges SET next_id = $2, applied = $3, failure = NULL WHERE id = $1", work->id,
           work->next, work->applied);
}

void rejudge_work_finish(struct db *db, const struct rejudge_work *work)
{
    db_run(db, "UPDATE rejudges SET next_id = NULL, failure = NULL WHERE id = $1", work->id);
    if (!work->applying)
        return;
    db_run(db, "UPDATE rejudges SET state = 'applied' WHERE id = $1", work->id);
    event_add(db, &work->event, "rejudge.apply", "%s %" PRId64 ": %" PRId64 " results", kind_name(work),
              work->id, work->applied);
}

void rejudge_work_fail(struct db *db, int64_t rejudge, const char *cause)
{
    db_begin(db);
    db_run(db, "UPDATE rejudges SET failure = $2, retry_at = $3 WHERE id = $1 AND next_id IS NOT NULL",
           rejudge, cause, clock_now() + RETRY_MS);
    db_commit(db);
}

static void record_changes(struct db *db, const struct rejudge_work *work, const cJSON *authors)
{
    struct event event = work->event;
    FOREACH_ROW (author, authors) {
        event.user = row_int(author, "user_id");
        AUTO_JSON cJSON *cell = counted_grade(db, event.problem, event.user);
        const double from = row_number(json_get(author, "before"), "judged"), to = row_number(cell, "judged");
        if (regrade_grades_differ(from, to))
            event_add_grade(db, &event, "grade.rejudge", from, to,
                            row_flag(cell, "by_hand") ? "the grade set by hand still counts"
                                                      : kind_name(work));
    }
}

#define NEW_RESULT "FROM results r WHERE r.rejudge_id = $3 AND r.submission_id = s.id "

cJSON *rejudge_apply_to_user(struct db *db, struct rejudge_work *work, int64_t user)
{
    const int64_t problem = work->event.problem;
    AUTO_JSON cJSON *authors = coauthors(db, problem, user);
    FOREACH_ROW (author, authors)
        cJSON_AddItemToObject(author, "before", counted_grade(db, problem, row_int(author, "user_id")));
    /* Subqueries, because for a join PostgreSQL would read every result. "id" is null if none is waiting. */
    AUTO_JSON cJSON *waiting = db_rows(
        db,
        "WITH own AS MATERIALIZED (SELECT id, user_id, team, result_id, ranked FROM submissions "
        "WHERE id IN " AUTHORED ") "
        "SELECT s.id AS submission, s.team, (SELECT r.id " NEW_RESULT "AND " REPLACES_CURRENT ") AS id, "
        "(SELECT r.cause = 'rejudge' OR EXISTS (SELECT 1 FROM extensions "
        "WHERE problem_id = $1 AND (user_id = s.user_id OR s.team IS NOT NULL)) "
        "OR r.replaces <> s.result_id " NEW_RESULT ") AS \"extended?\" "
        "FROM own s ORDER BY s.team, s.id",
        problem, user, work->id);
    for (cJSON *row = waiting ? waiting->child : NULL, *next; row; row = next) {
        next = row->next;
        if (!row_int(row, "id"))
            cJSON_Delete(cJSON_DetachItemViaPointer(waiting, row));
    }
    cJSON *extended = cJSON_CreateArray();
    FOREACH_ROW (row, waiting) {
        work->applied += db_run(
            db, "UPDATE submissions AS s SET " TAKE_RESULT " FROM results r WHERE r.id = $2 AND s.id = $1",
            row_int(row, "submission"), row_int(row, "id"));
        if (row_flag(row, "extended"))
            row_copy(json_append_object(extended), row, KEYS("submission"));
    }
    /* One submission of each team, and one of those without a team, reaches every standing. */
    FOREACH_ROW (row, waiting)
        if (!cJSON_Compare(json_get(row, "team"), json_get(row->next, "team"), true) || !row->next)
            standings_refresh_submission(db, row_int(row, "submission"));
    record_changes(db, work, authors);
    return extended;
}
