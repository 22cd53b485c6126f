#include "judge/online/store/counting.h"

#include <math.h>

#include "judge/online/store/final_runs.h"
#include "judge/online/store/rejudge_sql.h"
#include "judge/online/store/reruns.h"
#include "judge/problem/kind.h"

double grade_scale(double grade, double from, double to)
{
    return from > 0 && to > 0 && from != to ? grade * to / from : grade;
}

double grade_share(double grade, double full_marks)
{
    return round(grade * 1e9 / (full_marks > 0 ? full_marks : 100));
}

#define SHARE GRADE_SHARE("s")
#define IN_ORDER COUNTING_ORDER(SHARE)
#define OWN "FROM submissions s JOIN problems p ON p.id = $1 WHERE s.id IN " AUTHORED
#define IS_UNSETTLED "(COALESCE(s.verdict, 'JE') = 'JE')"

/*
 * What a standing takes from the student's own submissions, or NULL if they have none:
 * - "id", "grade", "full_marks" and "ranked" of the first in order, which counts unless it is "unsettled";
 * - "last_unsettled", the last one that is waiting or has JE;
 * - "in_teams", the number of them that are a team's;
 * - and the problem's "counting" and "kind".
 */
static cJSON *read_history(struct db *db, int64_t problem, int64_t user)
{
    return db_row(db,
                  "SELECT s.id, s.grade, s.full_marks, s.ranked, " IS_UNSETTLED " AS \"unsettled?\", "
                  "MAX(CASE WHEN " IS_UNSETTLED " THEN s.id END) OVER () AS last_unsettled, "
                  "COUNT(s.team) OVER () AS in_teams, p.counting, "
                  "(SELECT kind FROM versions WHERE id = p.version_id) AS kind " OWN "ORDER BY " IS_UNSETTLED
                  ", " IN_ORDER " LIMIT 1",
                  problem, user);
}

/* The {"team"} that they stand with: their own if it has submitted, or else their last submission's. */
static cJSON *find_team(struct db *db, int64_t problem, int64_t user)
{
    return db_row(db,
                  "SELECT s.team " OWN "ORDER BY CASE WHEN s.team = " TEAM_IN_PROBLEM
                  " THEN 0 ELSE 1 END, s.id DESC LIMIT 1",
                  problem, user);
}

/*
 * Stores the standing of the user $2 in the problem $1. It adds their place on the leaderboard, which is the
 * same for a whole team: the best accepted submission, with its score times $3 as its merit. The condition
 * between the two halves says whose submissions compete.
 */
#define STORE_STANDING                                                                                       \
    "INSERT INTO standings (problem_id, user_id, team, counted_id, grade, full_marks, pending, best_id, "    \
    "best_share, best_merit) SELECT $1, $2, $4, $5, $6, $7, $8, b.id, b.share, b.merit "                     \
    "FROM (SELECT 1) one LEFT JOIN (SELECT s.id, " SHARE " AS share, COALESCE(s.score, 0) * $3 AS merit "    \
    "FROM submissions s WHERE s.problem_id = $1 AND s.verdict = 'AC' "                                       \
    "AND (s.passed_over = 0 OR s.ranked = 1) AND EXISTS (SELECT 1 FROM members "                             \
    "WHERE course_id = s.course_id AND user_id = $2 AND role = 'student') "
#define WITH_BEST                                                                                            \
    "ORDER BY s.ranked DESC, 2 DESC, merit DESC, s.id LIMIT 1) b ON 1 = 1 WHERE 1 = 1 "                      \
    "ON CONFLICT (problem_id, user_id) DO UPDATE "                                                           \
    "SET team = excluded.team, counted_id = excluded.counted_id, "                                           \
    "grade = excluded.grade, full_marks = excluded.full_marks, pending = excluded.pending, "                 \
    "best_id = excluded.best_id, best_share = excluded.best_share, best_merit = excluded.best_merit"

void standing_refresh(struct db *db, int64_t problem, int64_t user)
{
    history_lock(db, problem, user);
    AUTO_JSON cJSON *history = read_history(db, problem, user);
    AUTO_JSON cJSON *with = row_int(history, "in_teams") ? find_team(db, problem, user) : NULL;
    const cJSON *counted = row_flag(history, "unsettled") ? NULL : history;
    const char *team = row_text(with, "team");
    const struct kind *kind = kind_find(row_text(history, "kind"));
    const double sign = kind && kind->lower_is_better ? -1 : 1;
    const double grade = row_number(counted, "grade"), full_marks = row_number(counted, "full_marks");
    const int64_t id = row_int(counted, "id");
    const int64_t could_count_after = row_is(history, "counting", "best") ? 0 : id;
    const bool pending =
        !row_int(counted, "ranked") && row_int(history, "last_unsettled") > could_count_after;
    if (team)
        db_defer(db, STORE_STANDING "AND s.team = $4 " WITH_BEST, problem, user, sign, team, db_optional(id),
                 grade, full_marks, pending);
    else
        db_defer(db, STORE_STANDING "AND s.user_id = $2 AND s.team IS NULL " WITH_BEST, problem, user, sign,
                 team, db_optional(id), grade, full_marks, pending);
}

void standings_refresh_owner(struct db *db, const cJSON *owner)
{
    const int64_t problem = row_int(owner, "problem_id");
    if (owner && !row_text(owner, "team")) {
        standing_refresh(db, problem, row_int(owner, "user_id"));
        return;
    }
    AUTO_JSON cJSON *rows = team_authors(db, problem, row_text(owner, "team"));
    FOREACH_ROW (row, rows)
        standing_refresh(db, problem, row_int(row, "user_id"));
}

void standings_refresh_submission(struct db *db, int64_t submission)
{
    AUTO_JSON cJSON *owner =
        db_row(db, "SELECT problem_id, user_id, team FROM submissions WHERE id = $1", submission);
    standings_refresh_owner(db, owner);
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

#define IS_JUDGED_AGAIN "EXISTS (SELECT 1 FROM submissions s WHERE s.id IN " AUTHORED "AND " HAS_RERUN ")"

cJSON *counted_grade(struct db *db, int64_t problem, int64_t user)
{
    AUTO_JSON cJSON *row =
        db_row(db,
               "SELECT v.full_marks AS live, t.grade AS judged, t.full_marks AS judged_of, h.grade AS hand, "
               "h.full_marks AS hand_of, t.counted_id AS submission, h.grade IS NOT NULL AS \"by_hand?\", "
               "h.comment, " IS_HALF_APPLIED "AS \"regrading?\", t.pending = 1 OR " IS_JUDGED_AGAIN
               " OR " IS_HALF_APPLIED " OR (s.final_run = 'failed' AND s.ranked = 0) AS \"pending?\", "
               "h.grade IS NULL AND " IS_PROVISIONAL "AS \"provisional?\", " RESULT_CAUTIONS
               ", h.grade IS NULL AND (s.unmarked = 1 OR " NEEDS_REGRADE ") AS \"unmarked?\" "
               "FROM problems p LEFT JOIN versions v ON v.id = p.version_id "
               "LEFT JOIN standings t ON t.problem_id = p.id AND t.user_id = $2 "
               "LEFT JOIN submissions s ON s.id = t.counted_id LEFT JOIN results r ON r.id = s.result_id "
               "LEFT JOIN hand_grades h ON h.problem_id = p.id AND h.user_id = $2 WHERE p.id = $1",
               problem, user);
    const bool by_hand = row_flag(row, "by_hand");
    const double live = row_number(row, "live");
    const double given = row_number(row, by_hand ? "hand" : "judged");
    const double given_of = row_number(row, by_hand ? "hand_of" : "judged_of");
    cJSON *cell = cJSON_CreateObject();
    json_add_rounded(cell, "grade", grade_scale(given, given_of, live), 2);
    json_add_rounded(cell, "judged",
                     grade_scale(row_number(row, "judged"), row_number(row, "judged_of"), live), 2);
    row_copy(cell, row,
             KEYS("submission", "by_hand", "comment", "pending", "unmarked", "provisional", "regrading",
                  "unproven", "unloaded_weights"));
    json_add_rounded(cell, "full_marks", by_hand || isnan(given) ? NAN : live, 6);
    json_add_rounded(cell, "given_grade", given, 2);
    json_add_rounded(cell, "given_full_marks", isnan(given) || given_of > 0 ? given_of : live, 6);
    return cell;
}

double counted_grade_out_of(const cJSON *cell, double full_marks)
{
    return grade_scale(row_number(cell, "given_grade"), row_number(cell, "given_full_marks"), full_marks);
}

double grade_get(struct db *db, int64_t problem, int64_t user)
{
    AUTO_JSON cJSON *cell = counted_grade(db, problem, user);
    return row_number(cell, "grade");
}

cJSON *grades_before(struct db *db, int64_t problem, cJSON *users)
{
    FOREACH_ROW (user, users)
        json_add_rounded(user, "grade", grade_get(db, problem, row_int(user, "user_id")), 2);
    return users;
}

void grades_record(struct db *db, const cJSON *before, struct event event, const char *action)
{
    FOREACH_ROW (user, before) {
        event.user = row_int(user, "user_id");
        event_add_if_grade_changed(db, &event, action, row_number(user, "grade"),
                                   grade_get(db, event.problem, event.user));
    }
}

void grade_set_by_hand(struct db *db, int64_t problem, int64_t user, double grade, double full_marks,
                       const char *comment)
{
    db_run(db, "DELETE FROM hand_grades WHERE problem_id = $1 AND user_id = $2", problem, user);
    if (!isnan(grade))
        db_run(db,
               "INSERT INTO hand_grades (problem_id, user_id, grade, full_marks, comment) "
               "VALUES ($1, $2, $3, $4, $5)",
               problem, user, grade, full_marks, comment);
}
