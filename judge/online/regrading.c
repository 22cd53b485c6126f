#include "judge/online/regrading.h"

#include "judge/online/store/counting.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/submissions.h"
#include "judge/result/regrade.h"

/* Only a regrade that staff have previewed takes the speed limit; a change of lateness keeps the old one. */
static cJSON *regraded(const cJSON *submission, const struct problem *problem, bool with_speed_limit,
                       struct error *error)
{
    AUTO_RESULT struct result result = {0};
    if (!result_from_json(json_get(submission, "result"), &result, error)) {
        error_format_prefix(error, "the result of submission %.0f", row_number(submission, "id"));
        return NULL;
    }
    if (with_speed_limit)
        regrade_speed_limit(&result, problem);
    regrade_result(&result, &problem->rubric, row_number(submission, "days_late"));
    cJSON *body = result_to_json(&result);
    if (!body)
        (void)error_no_memory(error);
    return body;
}

static bool add(struct db *db, const cJSON *submission, const struct open_version *version, int64_t regrade,
                struct error *error)
{
    AUTO_JSON cJSON *body = regraded(submission, version->problem, regrade != 0, error);
    if (body)
        result_add(db, &(struct new_result){.submission = row_int(submission, "id"),
                                            .version = version->id,
                                            .rejudge = regrade,
                                            .cause = regrade ? "regrade" : "deadline",
                                            .ranked = row_flag(submission, "ranked"),
                                            .body = body,
                                            .outputs = row_text(submission, "outputs")});
    return body && db_check(db, error);
}

bool regrade_preview(struct db *db, int64_t regrade, const struct open_version *version, int64_t submission,
                     struct error *error)
{
    AUTO_JSON cJSON *row = submission_get(db, submission);
    return db_check(db, error) && add(db, row, version, regrade, error);
}

static bool update_lateness(const struct home *home, struct db *db, int64_t id, struct open_version *open,
                            struct error *error)
{
    AUTO_JSON cJSON *submission = submission_get(db, id);
    if (!result_lateness_differs(json_get(submission, "result"), row_number(submission, "days_late")))
        return true;
    AUTO_JSON cJSON *version = version_get(db, row_int(submission, "version"));
    return version_open(&home->blobs, version, open, error) && add(db, submission, open, 0, error);
}

bool regrade_lateness(const struct home *home, struct db *db, int64_t problem, int64_t user,
                      struct error *error)
{
    AUTO(version_close) struct open_version open = {0};
    AUTO_JSON cJSON *judged = submissions_judged(db, problem, user);
    FOREACH_ROW (row, judged)
        if (!update_lateness(home, db, row_int(row, "id"), &open, error))
            return false;
    return true;
}

bool regrade_applied(const struct home *home, struct db *db, const cJSON *applied, struct event event,
                     struct open_version *open, struct error *error)
{
    FOREACH_ROW (row, applied) {
        const int64_t id = row_int(row, "submission");
        AUTO_JSON cJSON *before = grades_before(db, event.problem, submission_authors(db, id));
        if (!update_lateness(home, db, id, open, error))
            return false;
        grades_record(db, before, event, "grade.deadline");
    }
    return true;
}

cJSON *regrade_own_result(const struct home *home, struct db *db, int64_t id, struct open_version *open,
                          struct error *error)
{
    AUTO_JSON cJSON *submission = submission_get(db, id);
    AUTO_JSON cJSON *own = submission_own_result(db, id);
    AUTO_JSON cJSON *version = version_get(db, row_int(own, "regraded"));
    if (!db_check(db, error) || !version_open(&home->blobs, version, open, error))
        return NULL;
    row_copy(own, submission, KEYS("id", "days_late"));
    return regraded(own, open->problem, row_int(own, "version") != open->id, error);
}
