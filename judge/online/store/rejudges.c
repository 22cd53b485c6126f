#include "judge/online/store/rejudges.h"

#include <math.h>

#include "judge/online/clock.h"
#include "judge/online/store/counting.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/queue.h"
#include "judge/online/store/rejudge_sql.h"
#include "judge/online/store/submissions.h"
#include "judge/result/regrade.h"

const char *const rejudge_scope_names[] = {"all", "counted", "failed", NULL};

/* What the scope takes can change while it runs, so its total is an estimate until it is ready. */
#define SUMMARY                                                                                              \
    "SELECT id, course, problem, kind, CASE WHEN state <> 'open' THEN state WHEN busy THEN 'running' "       \
    "ELSE 'ready' END AS state, "                                                                            \
    "CASE WHEN done < total AND (state = 'discarded' OR (state = 'open' AND busy)) "                         \
    "THEN total ELSE done END AS total, done, applied, failure, created_by, created_at FROM ("               \
    "SELECT j.id, c.name AS course, p.name AS problem, j.kind, j.state, j.total, j.applied, j.failure, "     \
    "j.next_id IS NOT NULL OR (SELECT turn FROM jobs WHERE lane = '" REJUDGE_LANE                            \
    "' || j.id LIMIT 1) IS NOT NULL AS busy, "                                                               \
    "(SELECT COUNT(*) FROM results WHERE rejudge_id = j.id) AS done, "                                       \
    "u.name AS created_by, j.created_at, p.course_id FROM rejudges j "                                       \
    "JOIN problems p ON p.id = j.problem_id JOIN courses c ON c.id = p.course_id "                           \
    "JOIN users u ON u.id = j.created_by) x "

/* The result `r` of the rejudge $1 would become current for `s`. */
#define APPLIES "r.rejudge_id = $1 AND r.submission_id = s.id AND " REPLACES_CURRENT

#define CHANGES                                                                                              \
    "FROM results r JOIN results old ON old.id = r.replaces JOIN submissions s ON s.id = r.submission_id "   \
    "JOIN users u ON u.id = s.user_id WHERE r.rejudge_id = $1 "                                              \
    "AND (r.verdict <> old.verdict OR r.grade <> old.grade OR r.full_marks <> old.full_marks) "

struct rejudge_extent rejudge_measure(struct db *db, const struct new_rejudge *rejudge)
{
    AUTO_JSON cJSON *row =
        db_row(db,
               "SELECT COUNT(*) AS total, MIN(s.id) AS low, MAX(s.id) AS high FROM submissions s "
               "WHERE s.problem_id = $1 AND $4 IN (0, s.id) AND " IN_SCOPE,
               rejudge->problem, rejudge_scope_names[rejudge->scope], rejudge->regrade, rejudge->only);
    return (struct rejudge_extent){row_int(row, "total"), row_int(row, "low"), row_int(row, "high")};
}

int64_t rejudge_add(struct db *db, const struct new_rejudge *rejudge, struct rejudge_extent extent)
{
    if (!extent.count)
        return 0;
    return db_int(
        db,
        "INSERT INTO rejudges (problem_id, version_id, kind, state, scope, total, next_id, last_id, "
        "created_by, created_at, due_at, time_zone) "
        "SELECT p.id, $2, $3, 'open', $4, $5, $6, $7, $8, $9, p.due_at, c.time_zone FROM problems p "
        "JOIN courses c ON c.id = p.course_id WHERE p.id = $1 RETURNING id",
        rejudge->problem, rejudge->version, rejudge->regrade ? "regrade" : "rejudge",
        rejudge_scope_names[rejudge->scope], extent.count, extent.first, extent.last, rejudge->author,
        clock_now());
}

cJSON *rejudge_summary(struct db *db, int64_t rejudge)
{
    return db_row(db, SUMMARY "WHERE id = $1", rejudge);
}

cJSON *rejudges_list(struct db *db, int64_t course)
{
    return db_rows(db, SUMMARY "WHERE course_id = $1 ORDER BY id DESC LIMIT 200", course);
}

#define NEW_SHARE GRADE_SHARE("r")
#define OLD_SHARE GRADE_SHARE("s")
#define AS_IF_APPLIED COUNTING_ORDER("COALESCE(" NEW_SHARE ", " OLD_SHARE ")")

/* Those whose judged grade would change. Both grades are out of the live full marks. */
static cJSON *changed_students(struct db *db, int64_t rejudge)
{
    AUTO_JSON cJSON *rows = db_rows(
        db,
        "SELECT u.name AS \"user\", t.grade AS old_grade, t.full_marks AS old_of, "
        "n.grade AS new_grade, n.full_marks AS new_of, n.live, h.grade IS NOT NULL AS \"by_hand?\" "
        "FROM (SELECT s.problem_id, a.user_id, "
        "COALESCE(r.grade, s.grade) AS grade, v.full_marks AS live, "
        "CASE WHEN r.id IS NULL THEN s.full_marks ELSE r.full_marks END AS full_marks, "
        "ROW_NUMBER() OVER (PARTITION BY a.user_id ORDER BY " AS_IF_APPLIED ") AS place FROM rejudges j "
        "JOIN problems p ON p.id = j.problem_id JOIN versions v ON v.id = p.version_id "
        "JOIN authors a ON a.problem_id = (SELECT problem_id FROM rejudges WHERE id = $1) "
        "JOIN submissions s ON s.id = a.submission_id LEFT JOIN results r ON " APPLIES
        "WHERE j.id = $1 AND j.state = 'open' AND COALESCE(r.verdict, s.verdict) <> 'JE') n "
        "JOIN users u ON u.id = n.user_id "
        "JOIN standings t ON t.problem_id = n.problem_id AND t.user_id = n.user_id "
        "LEFT JOIN hand_grades h ON h.problem_id = n.problem_id AND h.user_id = n.user_id "
        "WHERE n.place = 1 ORDER BY lower(u.name)",
        rejudge);
    cJSON *students = cJSON_CreateArray();
    FOREACH_ROW (row, rows) {
        const double live = row_number(row, "live");
        const double before = grade_scale(row_number(row, "old_grade"), row_number(row, "old_of"), live);
        const double after = grade_scale(row_number(row, "new_grade"), row_number(row, "new_of"), live);
        if (!regrade_grades_differ(round(before * 100), round(after * 100)))
            continue;
        cJSON *student = json_append_object(students);
        row_copy(student, row, KEYS("user", "by_hand"));
        json_add_rounded(student, "old_grade", before, 2);
        json_add_rounded(student, "new_grade", after, 2);
    }
    return students;
}

const char *rejudge_outdated(struct db *db, int64_t rejudge)
{
    AUTO_JSON cJSON *row = db_row(
        db,
        "SELECT j.version_id AS version, p.version_id AS live, j.time_zone <> c.time_zone AS \"zone?\", "
        "COALESCE(j.due_at, 0) <> COALESCE(p.due_at, 0) AS \"due?\" FROM rejudges j "
        "JOIN problems p ON p.id = j.problem_id JOIN courses c ON c.id = p.course_id "
        "WHERE j.id = $1 AND j.state = 'open'",
        rejudge);
    if (row_flag(row, "due"))
        return "The due time has changed";
    if (row_flag(row, "zone"))
        return "The course's time zone has changed";
    return versions_grade_differently(db, row_int(row, "version"), row_int(row, "live"))
               ? "The problem's rubric or limits have changed"
               : NULL;
}

/* Of an open regrade: the settings that have changed since its submissions were last run. */
static void add_needs_rejudge(struct db *db, int64_t rejudge, cJSON *view)
{
    AUTO_JSON cJSON *runs =
        db_rows(db,
                "SELECT DISTINCT r.version_id AS version, "
                "(SELECT x.version_id FROM results x LEFT JOIN rejudges k ON k.id = x.rejudge_id "
                "WHERE x.submission_id = r.submission_id "
                "AND (x.cause IN ('submission', 'final', 'overrides') "
                "OR (x.cause = 'rejudge' AND k.state = 'applied' AND x.verdict <> 'JE')) "
                "ORDER BY x.id DESC LIMIT 1) AS played FROM results r JOIN rejudges j ON j.id = r.rejudge_id "
                "WHERE j.id = $1 AND j.kind = 'regrade' AND j.state = 'open' AND r.ranked = 0 ORDER BY 2",
                rejudge);
    AUTO_STRING_LIST struct string_list names = {0};
    FOREACH_ROW (run, runs)
        versions_compare_runs(db, row_int(run, "played"), row_int(run, "version"), &names);
    string_list_add_json(view, "needs_rejudge", &names);
}

int64_t rejudge_count_stale(struct db *db, int64_t rejudge)
{
    return db_int(
        db,
        "SELECT COUNT(*) FROM results r JOIN rejudges j ON j.id = r.rejudge_id "
        "JOIN submissions s ON s.id = r.submission_id WHERE j.id = $1 AND j.state = 'open' AND NOT " IS_FRESH,
        rejudge);
}

/* Such a rejudge is polled, and comparing its results would read them all each time. */
static bool is_taking_steps(const cJSON *summary)
{
    return row_is(summary, "state", "applying") ||
           (row_is(summary, "state", "running") && row_is(summary, "kind", "regrade"));
}

cJSON *rejudge_view(struct db *db, int64_t rejudge)
{
    cJSON *view = rejudge_summary(db, rejudge);
    if (!view)
        return NULL;
    json_add_text(view, "outdated", rejudge_outdated(db, rejudge));
    if (is_taking_steps(view)) {
        cJSON_AddNumberToObject(view, "changed", 0);
        cJSON_AddNumberToObject(view, "skipped", 0);
        for (const char *const *key = KEYS("needs_rejudge", "changes", "students"); *key; key++)
            cJSON_AddArrayToObject(view, *key);
        return view;
    }
    cJSON_AddNumberToObject(view, "changed", (double)db_int(db, "SELECT COUNT(*) " CHANGES, rejudge));
    cJSON_AddNumberToObject(view, "skipped", (double)rejudge_count_stale(db, rejudge));
    add_needs_rejudge(db, rejudge, view);
    cJSON_AddItemToObject(
        view, "changes",
        db_rows(db,
                "SELECT s.id AS submission, u.name AS \"user\", old.verdict AS old_verdict, "
                "old.grade AS old_grade, r.verdict AS new_verdict, r.grade AS new_grade, "
                "old.full_marks AS old_full_marks, r.full_marks AS new_full_marks " CHANGES
                "ORDER BY r.submission_id LIMIT 5000",
                rejudge));
    cJSON_AddItemToObject(view, "students", changed_students(db, rejudge));
    return view;
}

bool rejudge_is_half_applied(struct db *db, int64_t problem)
{
    return db_int(db, "SELECT 1 FROM problems p WHERE p.id = $1 AND " IS_HALF_APPLIED, problem);
}

bool rejudge_begin_applying(struct db *db, int64_t rejudge, int64_t actor)
{
    return db_run(db,
                  "UPDATE rejudges SET state = 'applying', next_id = 0, applied_by = $2 "
                  "WHERE id = $1 AND state = 'open'",
                  rejudge, db_optional(actor));
}

bool rejudge_discard(struct db *db, int64_t rejudge)
{
    db_run(db, "DELETE FROM jobs WHERE rejudge_id = $1", rejudge);
    return db_run(db,
                  "UPDATE rejudges SET state = 'discarded', next_id = NULL, failure = NULL "
                  "WHERE id = $1 AND state = 'open'",
                  rejudge);
}
