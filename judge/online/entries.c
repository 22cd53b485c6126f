#include "judge/online/entries.h"

#include "judge/online/regrading.h"
#include "judge/online/store/counting.h"
#include "judge/online/store/submissions.h"
#include "judge/online/store/tournaments.h"

/* Adds "days_late", and replaces a tournament's grade and full marks with the submission's own. */
static bool complete_candidate(const struct home *home, struct db *db, cJSON *candidate,
                               struct open_version *open, struct error *error)
{
    const int64_t id = row_int(candidate, "submission");
    AUTO_JSON cJSON *brief = submission_brief(db, id);
    row_copy(candidate, brief, KEYS("days_late"));
    const bool ranked = row_flag(candidate, "ranked");
    cJSON_DeleteItemFromObject(candidate, "ranked");
    if (!ranked)
        return true;
    AUTO_JSON cJSON *own = regrade_own_result(home, db, id, open, error);
    cJSON_DeleteItemFromObject(candidate, "grade");
    cJSON_DeleteItemFromObject(candidate, "full_marks");
    json_add_rounded(candidate, "grade", row_number(own, "grade") > 0 ? row_number(own, "grade") : 0, 2);
    row_copy(candidate, own, KEYS("full_marks"));
    return own;
}

static bool is_better_entry(const cJSON *later, const cJSON *earlier)
{
    if (row_flag(later, "last_counts"))
        return true;
    const double gain = grade_share(row_number(later, "grade"), row_number(later, "full_marks")) -
                        grade_share(row_number(earlier, "grade"), row_number(earlier, "full_marks"));
    return gain != 0 ? gain > 0 : row_number(later, "days_late") <= row_number(earlier, "days_late");
}

static bool is_same_entrant(const cJSON *next, const cJSON *candidate)
{
    const char *team = row_text(candidate, "team");
    return team ? row_is(next, "team", team)
                : !row_text(next, "team") && row_is(next, "user", row_text(candidate, "user"));
}

cJSON *entries_choose(const struct home *home, struct db *db, int64_t problem, struct error *error)
{
    AUTO(version_close) struct open_version open = {0};
    AUTO_JSON cJSON *candidates = tournament_candidates(db, problem);
    AUTO_JSON cJSON *entries = cJSON_CreateArray();
    const cJSON *chosen = NULL;
    FOREACH_ROW (candidate, candidates) {
        if (!complete_candidate(home, db, candidate, &open, error))
            return NULL;
        if (!chosen || is_better_entry(candidate, chosen))
            chosen = candidate;
        if (is_same_entrant(candidate->next, candidate))
            continue;
        row_copy(json_append_object(entries), TAKE(chosen),
                 KEYS("user", "team", "submission", "submitted_at", "days_late", "grade", "full_marks"));
    }
    return db_check(db, error) ? TAKE(entries) : NULL;
}

static bool restore_own_result(const struct home *home, struct db *db, int64_t id, struct open_version *open,
                               struct error *error)
{
    AUTO_JSON cJSON *body = regrade_own_result(home, db, id, open, error);
    AUTO_JSON cJSON *submission = submission_get(db, id);
    if (body)
        result_add(db, &(struct new_result){.submission = id,
                                            .version = open->id,
                                            .cause = "withdrawal",
                                            .body = body,
                                            .outputs = row_text(submission, "outputs")});
    return body;
}

/* Each of grades_before's users gets an event, even if the grade is the same. */
static void record_grades(struct db *db, const cJSON *authors, struct event event, const char *why)
{
    FOREACH_ROW (author, authors) {
        event.user = row_int(author, "user_id");
        event_add_grade(db, &event, "grade.tournament", row_number(author, "grade"),
                        grade_get(db, event.problem, event.user), why);
    }
}

static bool apply_grade(const struct home *home, struct db *db, const struct new_result *result,
                        struct event event, struct open_version *open, struct error *error)
{
    AUTO_JSON cJSON *authors = grades_before(db, event.problem, submission_authors(db, result->submission));
    FOREACH_ROW (author, authors) {
        AUTO_JSON cJSON *earlier =
            submissions_ranked(db, event.problem, row_int(author, "user_id"), result->tournament);
        FOREACH_ROW (row, earlier)
            if (row_int(row, "id") != result->submission &&
                !restore_own_result(home, db, row_int(row, "id"), open, error))
                return false;
    }
    result_add(db, result);
    record_grades(db, authors, event, "");
    return true;
}

bool entries_apply_grades(const struct home *home, struct db *db, int64_t tournament, struct event event,
                          struct error *error)
{
    AUTO(version_close) struct open_version open = {0};
    AUTO_JSON cJSON *stored = tournament_get(db, tournament);
    AUTO_JSON cJSON *results = tournament_results(db, tournament);
    AUTO_JSON cJSON *entrants = tournament_entrants(db, tournament);
    FOREACH_ROW (entrant, entrants) {
        AUTO_JSON cJSON *submission = submission_get(db, row_int(entrant, "submission"));
        const struct new_result result = {.submission = row_int(entrant, "submission"),
                                          .version = row_int(stored, "version"),
                                          .cause = "tournament",
                                          .ranked = true,
                                          .tournament = tournament,
                                          .body =
                                              cJSON_GetArrayItem(results, (int)row_int(entrant, "number")),
                                          .outputs = row_text(submission, "outputs")};
        if (row_int(entrant, "graded_by") != tournament && !row_is(result.body, "verdict", "JE") &&
            !apply_grade(home, db, &result, event, &open, error))
            return false;
    }
    AUTO(version_close) struct open_version graded = {0};
    return regrade_applied(home, db, entrants, event, &graded, error);
}

bool entries_withdraw_grades(const struct home *home, struct db *db, int64_t tournament, struct event event,
                             struct error *error)
{
    AUTO(version_close) struct open_version open = {0};
    AUTO_JSON cJSON *entrants = tournament_entrants(db, tournament);
    FOREACH_ROW (entrant, entrants) {
        if (row_int(entrant, "graded_by") != tournament)
            continue;
        AUTO_JSON cJSON *authors =
            grades_before(db, event.problem, submission_authors(db, row_int(entrant, "submission")));
        if (!restore_own_result(home, db, row_int(entrant, "submission"), &open, error))
            return false;
        record_grades(db, authors, event, "the tournament was unpublished");
    }
    return true;
}
