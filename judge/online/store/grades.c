#include "judge/online/store/grades.h"

#include <math.h>

#include "judge/online/clock.h"
#include "judge/online/store/shown.h"
#include "judge/online/store/submissions.h"

/* The standings `t` of the problem $1 that are on its leaderboard. */
#define ON_BOARD "t.problem_id = $1 AND t.best_id IS NOT NULL "
/* A place is read from a standing `t`. A team's members all have the same one. */
#define PLACE                                                                                                \
    "SELECT COALESCE(s.team, u.nickname) AS nickname, s.team, s.grade, s.full_marks, "                       \
    "s.ranked AS \"ranked?\", s.score, s.submitted_at, "                                                     \
    "s.id = (SELECT best_id FROM standings WHERE problem_id = $1 AND user_id = $2) AS \"you?\", "            \
    "u.name AS \"user\", s.id AS submission "
#define JOIN_BEST "JOIN submissions s ON s.id = t.best_id JOIN users u ON u.id = s.user_id "
#define IN_ORDER "ORDER BY t.best_share DESC, t.best_merit DESC, t.best_id "

/* What all its places share. */
struct board {
    double full_marks;
    bool ranked; /* its scores are a tournament's */
    bool staff;
};

static void finish_place(cJSON *place, int64_t rank, const struct board *board)
{
    const double grade =
        grade_scale(row_number(place, "grade"), row_number(place, "full_marks"), board->full_marks);
    if (row_flag(place, "ranked") != board->ranked) /* its score measures something else */
        cJSON_ReplaceItemInObjectCaseSensitive(place, "score", cJSON_CreateNull());
    for (const char *const *key = KEYS("grade", "full_marks", "ranked"); *key; key++)
        cJSON_DeleteItemFromObject(place, *key);
    json_add_rounded(place, "grade", grade, 2);
    cJSON_AddNumberToObject(place, "rank", (double)rank);
    if (board->staff)
        return;
    cJSON_DeleteItemFromObject(place, "user");
    cJSON_DeleteItemFromObject(place, "submission");
}

static cJSON *own_place(struct db *db, int64_t problem, int64_t user, const struct board *board)
{
    cJSON *place = db_row(
        db, PLACE "FROM standings t " JOIN_BEST "WHERE t.problem_id = $1 AND t.user_id = $2", problem, user);
    if (!place)
        return cJSON_CreateNull();
    const int64_t rank = db_int(db,
                                "SELECT COUNT(DISTINCT t.best_id) FROM standings own, standings t "
                                "WHERE own.problem_id = $1 AND own.user_id = $2 "
                                "AND (t.best_share, t.best_merit, "
                                "-t.best_id) >= (own.best_share, own.best_merit, -own.best_id) AND " ON_BOARD,
                                problem, user);
    finish_place(place, rank, board);
    return place;
}

cJSON *leaderboard_view(struct db *db, int64_t problem, int64_t user, bool staff, int limit)
{
    AUTO_JSON cJSON *head =
        db_row(db,
               "SELECT v.kind, v.full_marks, "
               "(SELECT COUNT(DISTINCT t.best_id) FROM standings t WHERE " ON_BOARD ") AS entrants, "
               "EXISTS (SELECT 1 FROM standings t JOIN submissions s ON s.id = t.best_id "
               "WHERE t.problem_id = $1 AND s.ranked = 1) AS \"ranked?\" FROM problems p "
               "JOIN versions v ON v.id = p.version_id WHERE p.id = $1",
               problem);
    const struct board board = {row_number(head, "full_marks"), row_flag(head, "ranked"), staff};
    cJSON *view = cJSON_CreateObject();
    json_add_text(view, "metric", board.ranked ? "points_percent" : score_metric(row_text(head, "kind")));
    cJSON_AddNumberToObject(view, "entrants", (double)row_int(head, "entrants"));
    cJSON *places =
        db_rows(db,
                PLACE "FROM (SELECT DISTINCT t.best_share, t.best_merit, t.best_id FROM standings t "
                      "WHERE " ON_BOARD IN_ORDER "LIMIT $3) t " JOIN_BEST IN_ORDER,
                problem, user, limit);
    int64_t rank = 0;
    FOREACH_ROW (place, places)
        finish_place(place, ++rank, &board);
    cJSON_AddItemToObject(view, "places", places);
    cJSON_AddItemToObject(view, "you", own_place(db, problem, user, &board));
    return view;
}

/* A cell for each of the problems, whose ids they were read by. Returns the weighted total. */
static double add_cells(struct db *db, cJSON *cells, const cJSON *problems, int64_t user)
{
    double earned = 0, weights = 0;
    FOREACH_ROW (problem, problems) {
        cJSON *cell = counted_grade(db, row_int(problem, "id"), user);
        const double weight = row_number(problem, "weight"), share = counted_grade_out_of(cell, 1);
        if (row_number(problem, "full_marks") > 0) {
            weights += weight;
            earned += isnan(share) ? 0 : weight * share;
        }
        cJSON_AddItemToArray(cells, cell);
    }
    return weights > 0 ? 100 * earned / weights : 0;
}

#define STUDENTS                                                                                             \
    "SELECT u.id, u.name, u.full_name, u.email, m.team FROM members m JOIN users u ON u.id = m.user_id "     \
    "WHERE m.course_id = $1 AND m.role = 'student' "

#define A_STUDENT_HAS(table)                                                                                 \
    "EXISTS (SELECT 1 FROM " table " x JOIN members m ON m.user_id = x.user_id AND m.course_id = $1 "        \
    "WHERE x.problem_id = p.id AND m.role = 'student')"
#define HAS_STANDINGS A_STUDENT_HAS("standings")
#define HAS_HAND_GRADES A_STUDENT_HAS("hand_grades")
#define HAS_WORK "(" HAS_STANDINGS " OR " HAS_HAND_GRADES ")"

cJSON *gradebook_view(struct db *db, int64_t course, int64_t only)
{
    cJSON *problems =
        db_rows(db,
                "SELECT p.id, p.name, v.title, p.weight, v.full_marks, NOT " IS_SHOWN " AS \"hidden?\" "
                "FROM problems p JOIN versions v ON v.id = p.version_id WHERE p.course_id = $1 "
                "AND (" IS_SHOWN " OR ($3 = 0 AND " HAS_WORK ")) ORDER BY p.name",
                course, clock_now(), only);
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
