#include "judge/online/store/teams.h"

#include <string.h>

#include "judge/online/clock.h"
#include "judge/online/store/counting.h"
#include "judge/online/store/driver.h"

static void inherit_submissions(struct db *db, int64_t problem, int64_t user)
{
    db_run(db, "DELETE FROM teammates WHERE problem_id = $1 AND user_id = $2 AND inherited = 1", problem,
           user);
    db_run(db,
           "INSERT INTO teammates (submission_id, problem_id, user_id, inherited) SELECT s.id, p.id, $2, 1 "
           "FROM problems p JOIN submissions s ON s.problem_id = p.id AND s.team = " TEAM_IN_PROBLEM
           " WHERE p.id = $1 AND s.id NOT IN " AUTHORED,
           problem, user);
}

static void move_in_problem(struct db *db, const struct event *event, bool due)
{
    const double before = grade_get(db, event->problem, event->user);
    if (!due)
        inherit_submissions(db, event->problem, event->user);
    if (db_int(db, "SELECT 1 FROM authors WHERE problem_id = $1 AND user_id = $2 LIMIT 1", event->problem,
               event->user))
        standing_refresh(db, event->problem, event->user);
    else
        db_run(db, "DELETE FROM standings WHERE problem_id = $1 AND user_id = $2", event->problem,
               event->user);
    event_add_if_grade_changed(db, event, "grade.team", before, grade_get(db, event->problem, event->user));
}

/* Of a team whose members have all left, the submissions still have the name. */
static cJSON *known_spelling(struct db *db, const struct event *event, const char *name)
{
    return db_row(db,
                  "SELECT team FROM submissions "
                  "WHERE problem_id IN (SELECT id FROM problems WHERE course_id = $1) AND team IS NOT NULL "
                  "AND lower(team) = lower($2) UNION ALL SELECT team FROM members "
                  "WHERE course_id = $1 AND lower(team) = lower($2) LIMIT 1",
                  event->course, name);
}

bool team_set(struct db *db, struct event event, const char *name)
{
    AUTO_JSON cJSON *old = db_row(db, "SELECT team FROM members WHERE course_id = $1 AND user_id = $2",
                                  event.course, event.user);
    const char *earlier = row_text(old, "team") ?: "";
    if (!old || strcasecmp(earlier, name) == 0)
        return false;
    AUTO_JSON cJSON *known = known_spelling(db, &event, name);
    name = row_text(known, "team") ?: name;
    db_run(db, "UPDATE members SET team = NULLIF($3, '') WHERE course_id = $1 AND user_id = $2", event.course,
           event.user, name);
    event_add(db, &event, "member.team", "Team: %s → %s", *earlier ? earlier : "none", *name ? name : "none");
    AUTO_JSON cJSON *problems = db_rows(
        db,
        "SELECT p.id, COALESCE(p.due_at, p.closes_at, $2) < $2 OR c.archived = 1 AS \"due?\" FROM problems p "
        "JOIN courses c ON c.id = p.course_id WHERE c.id = $1 AND EXISTS ("
        "SELECT 1 FROM submissions WHERE problem_id = p.id AND team IS NOT NULL) ORDER BY p.id",
        event.course, clock_now());
    FOREACH_ROW (problem, problems) {
        event.problem = row_int(problem, "id");
        move_in_problem(db, &event, row_flag(problem, "due"));
    }
    return true;
}

cJSON *team_view(struct db *db, int64_t problem, int64_t user)
{
    AUTO_JSON cJSON *members = db_rows(
        db,
        "SELECT m.team, u.name, u.full_name FROM problems p JOIN members m ON m.course_id = p.course_id "
        "JOIN users u ON u.id = m.user_id "
        "WHERE p.id = $1 AND p.teams = 1 AND m.role = 'student' "
        "AND m.team = " TEAM_IN_PROBLEM " ORDER BY lower(u.name)",
        problem, user);
    if (!members || !members->child)
        return cJSON_CreateNull();
    cJSON *team = cJSON_CreateObject();
    json_add_text(team, "name", row_text(members->child, "team"));
    FOREACH_ROW (member, members)
        cJSON_DeleteItemFromObject(member, "team");
    cJSON_AddItemToObject(team, "members", TAKE(members));
    return team;
}

void team_share(struct db *db, int64_t submission)
{
    if (db_run(db,
               "UPDATE submissions AS s SET team = m.team FROM members m, problems p "
               "WHERE s.id = $1 AND p.id = s.problem_id AND p.teams = 1 AND m.course_id = s.course_id "
               "AND m.user_id = s.user_id AND m.role = 'student' AND m.team IS NOT NULL",
               submission))
        db_run(db,
               "INSERT INTO teammates (submission_id, problem_id, user_id, inherited) "
               "SELECT s.id, s.problem_id, m.user_id, 0 FROM submissions s "
               "JOIN members m ON m.course_id = s.course_id AND m.team = s.team "
               "WHERE s.id = $1 AND m.role = 'student' AND m.user_id <> s.user_id",
               submission);
}

bool submission_has_author(struct db *db, int64_t submission, int64_t user)
{
    return db_int(db, "SELECT 1 FROM authors WHERE submission_id = $1 AND user_id = $2", submission, user);
}

cJSON *submission_authors(struct db *db, int64_t submission)
{
    return db_rows(db, "SELECT user_id FROM authors WHERE submission_id = $1 ORDER BY user_id", submission);
}

cJSON *coauthors(struct db *db, int64_t problem, int64_t user)
{
    return db_rows(db,
                   "SELECT id AS user_id FROM users WHERE id = $2 UNION SELECT user_id FROM submissions "
                   "WHERE id IN " AUTHORED "UNION SELECT user_id FROM teammates "
                   "WHERE submission_id IN " AUTHORED "ORDER BY 1",
                   problem, user);
}

cJSON *team_authors(struct db *db, int64_t problem, const char *team)
{
    return db_rows(
        db,
        "SELECT user_id FROM submissions WHERE problem_id = $1 AND team = $2 UNION SELECT x.user_id "
        "FROM submissions s JOIN teammates x ON x.submission_id = s.id "
        "WHERE s.problem_id = $1 AND s.team = $2 ORDER BY 1",
        problem, team);
}

void history_lock(struct db *db, int64_t problem, int64_t user)
{
    if (!db_is_concurrent(db) || db->locked.with_teams == problem)
        return;
    if (db->locked.without_teams != problem &&
        db_run(db, "UPDATE problems AS p SET teams = teams WHERE p.id = $1 AND " HAS_TEAMS, problem)) {
        db->locked.with_teams = problem;
        return;
    }
    db->locked.without_teams = problem;
    db_lock_user(db, user);
}

void history_lock_owner(struct db *db, const cJSON *owner)
{
    if (!row_flag(owner, "teams"))
        db->locked.without_teams = row_int(owner, "problem_id");
    history_lock(db, row_int(owner, "problem_id"), row_int(owner, "user_id"));
}
