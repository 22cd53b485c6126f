#include "judge/online/store/marks.h"

#include "judge/online/store/counting.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/rejudge_sql.h"
#include "judge/online/store/submissions.h"
#include "judge/result/result.h"
#include "validator/support/suggest.h"

bool version_rubric(struct db *db, int64_t version, struct rubric *rubric)
{
    AUTO_JSON cJSON *description = version_description(db, version);
    *rubric = (struct rubric){0};
    if (!row_text(description, "game")) /* it was stored by a release that had no marks by hand */
        return db_state(db) == DB_SOUND;
    const struct formula_scope scope = {.game = suggest_find(row_text(description, "game"), game_names),
                                        .any_name = true};
    struct error error;
    if ((int)scope.game < 0)
        db_fail(db, DB_FAILED, "a stored problem has an unknown game");
    else if (!rubric_from_json(json_get(description, "rubric"), &scope, rubric, &error))
        db_fail(db, DB_FAILED, "a stored rubric: %s", error.message);
    return db_state(db) == DB_SOUND;
}

/* A mark stays in the store when its entry leaves the rubric, in case the entry comes back. */
static cJSON *marks_in_rubric(const cJSON *marks, const struct rubric *rubric)
{
    struct hand_entry entries[RUBRIC_HAND_LIMIT];
    const size_t count = rubric_hand_entries(rubric, entries);
    cJSON *found = NULL;
    for (const struct hand_entry *entry = entries; entry < entries + count; entry++)
        if (json_get(marks, entry->name))
            cJSON_AddNumberToObject(found = found ?: cJSON_CreateObject(), entry->name,
                                    row_number(marks, entry->name));
    return found;
}

cJSON *marks_add_to_result(struct db *db, int64_t submission, int64_t version, const cJSON *body)
{
    AUTO_JSON cJSON *row =
        db_row(db,
               "SELECT h.marks AS \"marks{}\" FROM submissions s "
               "JOIN hand_marks h ON h.problem_id = s.problem_id AND h.team = COALESCE(s.team, '') "
               "AND h.user_id = CASE WHEN s.team IS NULL THEN s.user_id ELSE 0 END WHERE s.id = $1",
               submission);
    const cJSON *had = json_get(body, "hand_marks");
    AUTO(rubric_free) struct rubric rubric = {0};
    if ((!row && !had) || !version_rubric(db, version, &rubric))
        return NULL;
    AUTO_JSON cJSON *marks = marks_in_rubric(json_get(row, "marks"), &rubric);
    if ((!marks && !had) || cJSON_Compare(marks, had, true))
        return NULL;
    AUTO_RESULT struct result result = {0};
    struct error error;
    if (!result_from_json(body, &result, &error)) {
        db_fail(db, DB_FAILED, "a stored result: %s", error.message);
        return NULL;
    }
    cJSON_Delete(result.hand_marks);
    result.hand_marks = TAKE(marks);
    result_apply_rubric(&result, &rubric);
    cJSON *marked = result_to_json(&result);
    if (!marked)
        db_fail(db, DB_FAILED, "out of memory");
    return marked;
}

cJSON *marks_owner(struct db *db, int64_t problem, int64_t user)
{
    return db_row(db,
                  "SELECT x.team, CASE WHEN x.team IS NULL THEN x.id END AS \"user\", "
                  "COALESCE(h.marks, '{}') AS \"marks{}\" "
                  "FROM (SELECT u.id, CASE WHEN s.id IS NULL THEN " TEAM_IN_PROBLEM
                  " ELSE s.team END AS team FROM problems p JOIN users u ON u.id = $2 "
                  "LEFT JOIN standings t ON t.problem_id = p.id AND t.user_id = u.id "
                  "LEFT JOIN submissions s ON s.id = t.counted_id WHERE p.id = $1) x "
                  "LEFT JOIN hand_marks h ON h.problem_id = $1 AND h.team = COALESCE(x.team, '') "
                  "AND h.user_id = CASE WHEN x.team IS NULL THEN x.id ELSE 0 END",
                  problem, user);
}

/* Those of the team, or else of the user alone. */
static cJSON *judged_submissions(struct db *db, int64_t problem, const char *team, int64_t user)
{
    return db_rows(db,
                   "SELECT id FROM submissions WHERE problem_id = $1 AND team = $2 AND result_id IS NOT NULL "
                   "UNION ALL SELECT id FROM submissions WHERE problem_id = $1 AND user_id = $3 "
                   "AND team IS NULL AND result_id IS NOT NULL ORDER BY id",
                   problem, team, user);
}

static void mark_current_results(struct db *db, const cJSON *submissions)
{
    FOREACH_ROW (row, submissions) {
        AUTO_JSON cJSON *submission = submission_get(db, row_int(row, "id"));
        AUTO_JSON cJSON *body = marks_add_to_result(db, row_int(row, "id"), row_int(submission, "version"),
                                                    json_get(submission, "result"));
        if (body)
            result_add(db, &(struct new_result){.submission = row_int(row, "id"),
                                                .version = row_int(submission, "version"),
                                                .cause = "marks",
                                                .ranked = row_flag(submission, "ranked"),
                                                .body = body,
                                                .outputs = row_text(submission, "outputs"),
                                                .has_marks = true,
                                                .one_of_many = true});
    }
    if (submissions && submissions->child) /* they all have the same authors, or the same team */
        standings_refresh_submission(db, row_int(submissions->child, "id"));
}

/* A preview has never been anyone's result, so it changes in place, and stays true. */
static void mark_preview(struct db *db, const cJSON *rejudge, int64_t submission)
{
    AUTO_JSON cJSON *row =
        db_row(db,
               "SELECT r.id, r.version_id, r.body AS \"body{}\" FROM results r, submissions s "
               "WHERE r.rejudge_id = $1 AND r.submission_id = $2 AND s.id = $2 AND ($3 = 1 OR " IS_FRESH ")",
               row_int(rejudge, "id"), submission, row_is(rejudge, "state", "open"));
    AUTO_JSON cJSON *body =
        row ? marks_add_to_result(db, submission, row_int(row, "version_id"), json_get(row, "body")) : NULL;
    if (body)
        db_run(db, "UPDATE results SET verdict = $2, grade = $3, unmarked = $4, body = $5 WHERE id = $1",
               row_int(row, "id"), row_text(body, "verdict"), row_number(body, "grade"),
               row_flag(body, "unmarked"), body);
}

/* One at a time, because for a join PostgreSQL may read every result. */
static void mark_previews(struct db *db, int64_t problem, const cJSON *submissions)
{
    AUTO_JSON cJSON *rejudges =
        db_rows(db, "SELECT id, state FROM rejudges WHERE problem_id = $1 AND state IN ('open', 'applying')",
                problem);
    FOREACH_ROW (rejudge, rejudges)
        FOREACH_ROW (submission, submissions)
            mark_preview(db, rejudge, row_int(submission, "id"));
}

static void write_mark(struct strbuf *out, const cJSON *mark)
{
    if (cJSON_IsNumber(mark))
        strbuf_printf(out, "%.10g", cJSON_GetNumberValue(mark));
    else
        strbuf_add_text(out, "none");
}

/* Writes "Report: none → 17; Style: 10 → 5". */
static void merge_marks(cJSON *marks, const cJSON *changes, struct strbuf *detail)
{
    FOREACH_ROW (change, changes) {
        const cJSON *old = json_get(marks, change->string);
        if (old ? cJSON_Compare(old, change, true) : cJSON_IsNull(change))
            continue;
        strbuf_printf(detail, "%s%s: ", detail->length ? "; " : "", change->string);
        write_mark(detail, old);
        strbuf_add_text(detail, " → ");
        write_mark(detail, change);
        cJSON_DeleteItemFromObjectCaseSensitive(marks, change->string);
        if (cJSON_IsNumber(change))
            cJSON_AddNumberToObject(marks, change->string, change->valuedouble);
    }
}

bool marks_change(struct db *db, const struct event *event, const cJSON *owner, const cJSON *changes)
{
    const char *team = row_text(owner, "team") ?: "";
    const int64_t problem = event->problem, user = row_int(owner, "user");
    AUTO_JSON cJSON *stored = db_row(
        db,
        "SELECT marks AS \"marks{}\" FROM hand_marks WHERE problem_id = $1 AND team = $2 AND user_id = $3",
        problem, team, user);
    AUTO_JSON cJSON *marks = cJSON_DetachItemFromObject(stored, "marks") ?: cJSON_CreateObject();
    AUTO_STRBUF struct strbuf detail = {0};
    merge_marks(marks, changes, &detail);
    if (!marks || !detail.length)
        return false;
    AUTO_JSON cJSON *before =
        grades_before(db, problem, *team ? team_authors(db, problem, team) : coauthors(db, problem, user));
    db_run(db,
           "INSERT INTO hand_marks (problem_id, team, user_id, marks) VALUES ($1, $2, $3, $4) "
           "ON CONFLICT (problem_id, team, user_id) DO UPDATE SET marks = $4",
           problem, team, user, marks);
    event_add(db, event, "marks.set", "%s%s%s%s", strbuf_text(&detail), *team ? " (for the team " : "", team,
              *team ? ")" : "");
    AUTO_JSON cJSON *submissions = judged_submissions(db, problem, team, user);
    mark_current_results(db, submissions);
    mark_previews(db, problem, submissions);
    grades_record(db, before, *event, "grade.marks");
    return true;
}

cJSON *marks_list(struct db *db, int64_t problem)
{
    cJSON *rows = db_rows(db,
                          "SELECT u.id, u.name AS \"user\", u.full_name, u.email, " NEEDS_REGRADE
                          " AS \"needs_regrade?\" "
                          "FROM problems p JOIN versions v ON v.id = p.version_id "
                          "JOIN members m ON m.course_id = p.course_id JOIN users u ON u.id = m.user_id "
                          "LEFT JOIN standings t ON t.problem_id = p.id AND t.user_id = u.id "
                          "LEFT JOIN submissions s ON s.id = t.counted_id "
                          "WHERE p.id = $1 AND m.role = 'student' ORDER BY lower(u.name)",
                          problem);
    FOREACH_ROW (row, rows) {
        AUTO_JSON cJSON *owner = marks_owner(db, problem, row_int(row, "id"));
        row_copy(row, owner, KEYS("team", "marks"));
        cJSON_AddItemToObject(row, "cell", counted_grade(db, problem, row_int(row, "id")));
        cJSON_DeleteItemFromObject(row, "id");
    }
    return rows;
}
