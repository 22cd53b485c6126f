#include "judge/online/store/reruns.h"

#include "judge/online/store/counting.h"
#include "judge/online/store/queue.h"

void rerun_add(struct db *db, int64_t submission, int64_t version)
{
    db_run(db,
           "UPDATE jobs SET running = 0, attempts = 0, lease = NULL, lease_ends = NULL, worker = NULL, "
           "step = NULL, fraction = NULL WHERE subject = $1 AND kind IN ('grade', 'rejudge')",
           submission);
    db_announce(db);
    AUTO_JSON cJSON *owner = db_row(
        db, "SELECT problem_id, user_id FROM submissions s WHERE id = $1 AND NOT " HAS_RERUN, submission);
    if (owner && version)
        queue_add(db, &(struct new_job){.kind = JOB_REJUDGE,
                                        .subject = submission,
                                        .problem = row_int(owner, "problem_id"),
                                        .user = row_int(owner, "user_id"),
                                        .version = version});
}

static void end_final_run(struct db *db, int64_t submission, const char *state, const char *failure)
{
    db_run(db, "UPDATE submissions SET final_run = $2, final_failure = $3 WHERE id = $1", submission, state,
           failure);
}

void rerun_settle(struct db *db, struct new_result result)
{
    AUTO_JSON cJSON *row = db_row(db,
                                  "SELECT course_id, problem_id, user_id, ranked, "
                                  "final_run <> 'done' AS \"final?\" FROM submissions WHERE id = $1",
                                  result.submission);
    const struct event event = {0, row_int(row, "course_id"), row_int(row, "problem_id"),
                                row_int(row, "user_id")};
    const bool final = row_flag(row, "final");
    history_lock(db, event.problem, event.user);
    if (row_int(row, "ranked")) {
        if (final)
            end_final_run(db, result.submission, NULL, NULL);
        return;
    }
    if (final && row_is(result.body, "verdict", "JE")) {
        const char *failure = row_text(result.body, "message") ?: "";
        end_final_run(db, result.submission, "failed", failure);
        event_add(db, &event, "final_run.failed", "%s", failure);
        return;
    }
    AUTO_JSON cJSON *before = grades_before(db, event.problem, submission_authors(db, result.submission));
    if (final)
        end_final_run(db, result.submission, "done", NULL);
    result.cause = final ? "final" : "overrides";
    result_add(db, &result);
    grades_record(db, before, event, final ? "grade.final" : "grade.overrides");
}
