#include "judge/online/store/grades.h"

#include <math.h>

#include "judge/online/clock.h"
#include "judge/online/store/submissions.h"
#include "judge/problem/kind.h"

#define OWN                                                                                                  \
    "FROM submissions s JOIN problems p ON p.id = s.problem_id WHERE s.user_id = $2 AND s.problem_id = $1 "

void standing_refresh(struct db *db, int64_t problem, int64_t user)
{
    db_lock_user(db, user);
    AUTO_JSON cJSON *counted = db_row(db,
                                      "SELECT s.id, s.grade, s.ranked " OWN
                                      "AND s.verdict <> 'JE' " COUNTING_ORDER("s.grade") " LIMIT 1",
                                      problem, user);
    AUTO_JSON cJSON *version = db_row(
        db, "SELECT v.kind FROM problems p JOIN versions v ON v.id = p.version_id WHERE p.id = $1", problem);
    const struct kind *kind = kind_find(row_text(version, "kind"));
    AUTO_JSON cJSON *best =
        db_row(db,
               "SELECT s.id, s.grade, COALESCE(s.score, 0) * $3 AS merit " OWN
               "AND s.verdict = 'AC' AND EXISTS (SELECT 1 FROM members WHERE course_id = p.course_id "
               "AND user_id = $2 AND role = 'student') ORDER BY s.ranked DESC, s.grade DESC, merit DESC, "
               "s.id LIMIT 1",
               problem, user, kind && kind->lower_is_better ? -1.0 : 1.0);
    const bool pending =
        !row_int(counted, "ranked") &&
        db_int(db,
               "SELECT 1 " OWN
               "AND COALESCE(s.verdict, 'JE') = 'JE' AND (p.counting = 'best' OR s.id > $3) LIMIT 1",
               problem, user, row_int(counted, "id"));
    db_run(db,
           "INSERT INTO standings (problem_id, user_id, counted_id, grade, best_id, best_share, best_merit, "
           "pending) VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (problem_id, user_id) "
           "DO UPDATE "
           "SET counted_id = $3, grade = $4, best_id = $5, best_share = $6, best_merit = $7, pending = $8",
           problem, user, db_optional(row_int(counted, "id")), row_number(counted, "grade"),
           db_optional(row_int(best, "id")), row_number(best, "grade"), row_number(best, "merit"), pending);
}

static cJSON *users_with_standings(struct db *db, int64_t problem)
{
    return db_rows(db, "SELECT user_id FROM standings WHERE problem_id = $1 ORDER BY user_id", problem);
}

void standings_refresh(struct db *db, int64_t problem)
{
    AUTO_JSON cJSON *rows = users_with_standings(db, problem);
    FOREACH_ROW (row, rows)
        standing_refresh(db, problem, row_int(row, "user_id"));
}

void standings_recount(struct db *db, struct event event)
{
    AUTO_JSON cJSON *rows = users_with_standings(db, event.problem);
    FOREACH_ROW (row, rows) {
        event.user = row_int(row, "user_id");
        const double before = grade_get(db, event.problem, event.user);
        standing_refresh(db, event.problem, event.user);
        const double after = grade_get(db, event.problem, event.user);
        event_add_if_grade_changed(db, &event, "grade.counting", before, after);
    }
}

void standings_refresh_member(struct db *db, int64_t course, int64_t user)
{
    AUTO_JSON cJSON *rows = db_rows(db,
                                    "SELECT p.id FROM problems p WHERE p.course_id = $1 AND EXISTS ("
                                    "SELECT 1 FROM standings WHERE problem_id = p.id AND user_id = $2)",
                                    course, user);
    FOREACH_ROW (row, rows)
        standing_refresh(db, row_int(row, "id"), user);
}

double grade_get(struct db *db, int64_t problem, int64_t user)
{
    AUTO_JSON cJSON *row =
        db_row(db,
               "SELECT COALESCE((SELECT grade FROM hand_grades WHERE problem_id = $1 AND user_id = $2), "
               "(SELECT grade FROM standings WHERE problem_id = $1 AND user_id = $2)) AS grade",
               problem, user);
    return row_number(row, "grade");
}

void grade_set_by_hand(struct db *db, int64_t problem, int64_t user, double grade, const char *comment)
{
    db_run(db, "DELETE FROM hand_grades WHERE problem_id = $1 AND user_id = $2", problem, user);
    if (!isnan(grade))
        db_run(db, "INSERT INTO hand_grades (problem_id, user_id, grade, comment) VALUES ($1, $2, $3, $4)",
               problem, user, grade, comment);
}

/* The standings `t` of the problem $1 that are on its leaderboard. */
#define ON_BOARD "t.problem_id = $1 AND t.best_id IS NOT NULL "
#define PLACE                                                                                                \
    "SELECT u.nickname, s.grade, s.score, s.submitted_at, u.id = $2 AS \"you?\", "                           \
    "u.name AS \"user\", s.id AS submission FROM standings t JOIN users u ON u.id = t.user_id "              \
    "JOIN submissions s ON s.id = t.best_id WHERE " ON_BOARD

static void finish_place(cJSON *place, int64_t rank, bool staff)
{
    cJSON_AddNumberToObject(place, "rank", (double)rank);
    if (staff)
        return;
    cJSON_DeleteItemFromObject(place, "user");
    cJSON_DeleteItemFromObject(place, "submission");
}

static cJSON *own_place(struct db *db, int64_t problem, int64_t user, bool staff)
{
    cJSON *place = db_row(db, PLACE "AND t.user_id = $2", problem, user);
    if (!place)
        return cJSON_CreateNull();
    const int64_t rank = db_int(
        db,
        "SELECT COUNT(*) FROM standings own, standings t WHERE own.problem_id = $1 AND own.user_id = $2 AND "
        "(t.best_share, t.best_merit, -t.best_id) >= (own.best_share, own.best_merit, -own.best_id) "
        "AND " ON_BOARD,
        problem, user);
    finish_place(place, rank, staff);
    return place;
}

cJSON *leaderboard_view(struct db *db, int64_t problem, int64_t user, bool staff, int limit)
{
    AUTO_JSON cJSON *head = db_row(
        db,
        "SELECT v.kind, (SELECT COUNT(*) FROM standings t WHERE " ON_BOARD ") AS entrants, EXISTS (SELECT 1 "
        "FROM standings t JOIN submissions s ON s.id = t.best_id WHERE t.problem_id = $1 "
        "AND s.ranked = 1) AS \"ranked?\" FROM problems p JOIN versions v ON v.id = p.version_id WHERE p.id "
        "= $1",
        problem);
    const struct kind *kind = kind_find(row_text(head, "kind"));
    const bool ranked = kind && kind->has_tournaments && row_flag(head, "ranked");
    cJSON *view = cJSON_CreateObject();
    json_add_text(view, "metric", ranked ? "points_percent" : score_metric(row_text(head, "kind")));
    cJSON_AddNumberToObject(view, "entrants", (double)row_int(head, "entrants"));
    cJSON *places = db_rows(db, PLACE "ORDER BY t.best_share DESC, t.best_merit DESC, t.best_id LIMIT $3",
                            problem, user, limit);
    int64_t rank = 0;
    FOREACH_ROW (place, places)
        finish_place(place, ++rank, staff);
    cJSON_AddItemToObject(view, "places", places);
    cJSON_AddItemToObject(view, "you", own_place(db, problem, user, staff));
    return view;
}

/* A cell for each of the problems, whose ids they were read by. Returns the weighted total. */
static double add_cells(struct db *db, cJSON *cells, const cJSON *problems, int64_t user)
{
    double earned = 0, weights = 0;
    FOREACH_ROW (problem, problems) {
        cJSON *cell = db_row(
            db,
            "SELECT COALESCE(h.grade, t.grade) AS grade, t.grade AS judged, t.counted_id AS submission, "
            "h.grade IS NOT NULL AS \"by_hand?\", h.comment, t.pending AS \"pending?\", v.full_marks "
            "FROM (SELECT 1) one LEFT JOIN standings t ON t.problem_id = $1 AND t.user_id = $2 "
            "LEFT JOIN hand_grades h ON h.problem_id = $1 AND h.user_id = $2 "
            "LEFT JOIN submissions s ON s.id = t.counted_id AND h.grade IS NULL "
            "LEFT JOIN results r ON r.id = s.result_id LEFT JOIN versions v ON v.id = r.version_id",
            row_int(problem, "id"), user);
        const double weight = row_number(problem, "weight"), full = row_number(problem, "full_marks");
        const double grade = row_number(cell, "grade"), own = row_number(cell, "full_marks");
        if (full > 0) {
            weights += weight;
            earned += isnan(grade) ? 0 : weight * grade / (own > 0 ? own : full);
        }
        cJSON_AddItemToArray(cells, cell);
    }
    return weights > 0 ? 100 * earned / weights : 0;
}

#define STUDENTS                                                                                             \
    "SELECT u.id, u.name, u.full_name, u.email FROM members m JOIN users u ON u.id = m.user_id "             \
    "WHERE m.course_id = $1 AND m.role = 'student' "

cJSON *gradebook_view(struct db *db, int64_t course, int64_t only)
{
    cJSON *problems =
        db_rows(db,
                "SELECT p.id, p.name, v.title, p.weight, v.full_marks FROM problems p "
                "JOIN versions v ON v.id = p.version_id WHERE p.course_id = $1 AND p.hidden = 0 "
                "AND COALESCE(p.opens_at, 0) <= $2 ORDER BY p.name",
                course, clock_now());
    cJSON *students = only ? db_rows(db, STUDENTS "AND m.user_id = $2", course, only)
                           : db_rows(db, STUDENTS "ORDER BY lower(u.name)", course);
    FOREACH_ROW (student, students) {
        cJSON *cells = cJSON_AddArrayToObject(student, "grades");
        json_add_rounded(student, "total", add_cells(db, cells, problems, row_int(student, "id")), 2);
        cJSON_DeleteItemFromObject(student, "id");
    }
    FOREACH_ROW (problem, problems)
        cJSON_DeleteItemFromObject(problem, "id");
    cJSON *view = cJSON_CreateObject();
    cJSON_AddItemToObject(view, "problems", problems);
    cJSON_AddItemToObject(view, "students", students);
    return view;
}
