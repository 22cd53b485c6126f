#include "judge/online/store/courses.h"

#include "judge/online/clock.h"
#include "judge/online/store/counting.h"
#include "judge/online/store/shown.h"
#include "validator/support/suggest.h"

const char *const member_role_names[] = {"student", "assistant", "instructor", NULL};

const char *role_name(enum role role)
{
    return member_role_names[role - ROLE_STUDENT];
}

enum role role_from_name(const char *name)
{
    return name ? ROLE_STUDENT + suggest_find(name, member_role_names) : ROLE_NONE;
}

int64_t course_add(struct db *db, const char *name, const char *title, const char *term)
{
    return db_int(
        db, "INSERT INTO courses (name, title, term) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id",
        name, title, term);
}

int64_t course_find(struct db *db, const char *name)
{
    return db_int(db, "SELECT id FROM courses WHERE name = $1", name);
}

void course_change(struct db *db, int64_t course, const char *title, const char *term, int archived)
{
    db_run(db,
           "UPDATE courses SET title = COALESCE($2, title), term = COALESCE($3, term), "
           "archived = COALESCE(NULLIF($4, -1), archived) WHERE id = $1",
           course, title, term, archived);
}

bool course_is_archived(struct db *db, int64_t course)
{
    return db_int(db, "SELECT archived FROM courses WHERE id = $1", course);
}

cJSON *courses_list(struct db *db, int64_t user, int64_t course)
{
    return db_rows(
        db,
        "SELECT c.name, c.title, c.term, c.time_zone, c.archived AS \"archived?\", "
        "CASE WHEN u.admin = 1 THEN 'admin' ELSE m.role END AS role "
        "FROM courses c JOIN users u ON u.id = $1 "
        "LEFT JOIN members m ON m.course_id = c.id AND m.user_id = u.id "
        "WHERE (u.admin = 1 OR m.role IS NOT NULL) AND $2 IN (0, c.id) ORDER BY c.archived, c.id DESC",
        user, course);
}

enum role member_role(struct db *db, int64_t course, int64_t user)
{
    AUTO_JSON cJSON *row =
        db_row(db, "SELECT role FROM members WHERE course_id = $1 AND user_id = $2", course, user);
    return role_from_name(row_text(row, "role"));
}

void member_set(struct db *db, int64_t course, int64_t user, enum role role)
{
    if (role == ROLE_NONE)
        db_run(db, "DELETE FROM members WHERE course_id = $1 AND user_id = $2", course, user);
    else
        db_run(db,
               "INSERT INTO members (course_id, user_id, role) "
               "VALUES ($1, $2, $3) ON CONFLICT (course_id, user_id) DO UPDATE SET role = $3",
               course, user, role_name(role));
    if (role == ROLE_INSTRUCTOR)
        db_run(db, "UPDATE users SET has_taught = 1 WHERE id = $1", user);
    standings_refresh_member(db, course, user);
}

cJSON *members_list(struct db *db, int64_t course)
{
    return db_rows(db,
                   "SELECT u.name, u.full_name, u.email, u.nickname, m.role, m.team FROM members m "
                   "JOIN users u ON u.id = m.user_id WHERE m.course_id = $1 ORDER BY lower(u.name)",
                   course);
}

cJSON *users_with_roles(struct db *db, int64_t course)
{
    return db_rows(db,
                   "SELECT u.id, u.name, u.full_name, u.email, m.role, m.team FROM users u "
                   "LEFT JOIN members m ON m.user_id = u.id AND m.course_id = $1 "
                   "ORDER BY lower(u.name)",
                   course);
}

bool user_only_in_courses_of(struct db *db, int64_t user, int64_t teacher)
{
    return db_int(db,
                  "SELECT id FROM users WHERE id = $1 AND admin = 0 AND NOT EXISTS (SELECT course_id "
                  "FROM members WHERE user_id = $1 UNION SELECT course_id FROM submissions "
                  "WHERE id IN (SELECT submission_id FROM authors WHERE user_id = $1) "
                  "EXCEPT SELECT course_id FROM members WHERE user_id = $2 AND role = 'instructor')",
                  user, teacher);
}

int64_t extension_due(struct db *db, int64_t problem, int64_t user)
{
    return db_int(db, "SELECT due_at AS due FROM extensions WHERE problem_id = $1 AND user_id = $2", problem,
                  user);
}

bool user_has_special_terms(struct db *db, int64_t problem, int64_t user)
{
    return db_int(db,
                  "SELECT 1 FROM extensions WHERE problem_id = $1 AND user_id = $2 "
                  "UNION SELECT 1 FROM hand_grades WHERE problem_id = $1 AND user_id = $2",
                  problem, user);
}

bool member_is_managed_by(struct db *db, int64_t user, int64_t teacher)
{
    return db_int(db, "SELECT id FROM users WHERE id = $1 AND has_taught = 0", user) &&
           user_only_in_courses_of(db, user, teacher);
}

cJSON *scope_of_submission(struct db *db, int64_t submission)
{
    return db_row(
        db,
        "SELECT course_id AS course, problem_id AS problem, id AS submission FROM submissions WHERE id = $1",
        submission);
}

cJSON *scope_of_rejudge(struct db *db, int64_t rejudge)
{
    return db_row(db,
                  "SELECT p.course_id AS course, p.id AS problem FROM rejudges j "
                  "JOIN problems p ON p.id = j.problem_id WHERE j.id = $1",
                  rejudge);
}

cJSON *scope_of_tournament(struct db *db, int64_t tournament)
{
    return db_row(db,
                  "SELECT p.course_id AS course, p.id AS problem, " TOURNAMENT_IS_SHOWN " AS \"published?\" "
                  "FROM tournaments t JOIN problems p ON p.id = t.problem_id WHERE t.id = $1",
                  tournament, clock_now());
}
