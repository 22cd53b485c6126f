#include "judge/online/store/deadlines.h"

#include "judge/course/datetime.h"
#include "judge/online/store/teams.h"

static int64_t extend(int64_t time, int64_t extension)
{
    return time && extension > time ? extension : time;
}

static struct deadline deadline_with(struct db *db, int64_t problem, int64_t extension)
{
    AUTO_JSON cJSON *row = db_row(db,
                                  "SELECT p.due_at AS due, p.closes_at AS closes, c.archived, c.time_zone "
                                  "FROM problems p JOIN courses c ON c.id = p.course_id WHERE p.id = $1",
                                  problem);
    const int64_t due = row_int(row, "due"), closes = row_int(row, "closes");
    struct deadline deadline = {.due = extend(due, extension),
                                .closes = extend(closes, extension),
                                .archived = row_int(row, "archived")};
    if (deadline.due != due || deadline.closes != closes)
        deadline.extended_to = extension;
    snprintf(deadline.zone, sizeof deadline.zone, "%s", row_text(row, "time_zone") ?: "UTC");
    return deadline;
}

struct deadline deadline_get(struct db *db, int64_t problem, int64_t user)
{
    return deadline_with(
        db, problem,
        db_int(db,
               "SELECT MAX(e.due_at) AS due FROM extensions e JOIN problems p ON p.id = e.problem_id "
               "WHERE p.id = $1 AND (e.user_id = $2 OR e.user_id IN (SELECT user_id FROM members "
               "WHERE course_id = p.course_id AND role = 'student' AND team = " TEAM_IN_PROBLEM "))",
               problem, user));
}

static bool has_passed(int64_t time, int64_t now)
{
    return time && now > time;
}

const char *deadline_state(const struct deadline *deadline, int64_t now)
{
    if (deadline->archived || has_passed(deadline->closes, now))
        return "closed";
    return has_passed(deadline->due, now) ? "late" : "open";
}

/* What the rubric sees. If the course's zone cannot be loaded, the store fails. */
static double deadline_days_late(struct db *db, const struct deadline *deadline, int64_t submitted)
{
    if (!has_passed(deadline->due, submitted))
        return 0;
    struct error error;
    AUTO_ZONE struct zone *zone = zone_load(deadline->zone, &error);
    if (!zone)
        db_fail(db, DB_FAILED, "the course's time zone: %s", error.message);
    return datetime_days_late(submitted / 1000, deadline->due / 1000, zone);
}

cJSON *deadline_add_days_late(struct db *db, cJSON *row)
{
    struct deadline deadline = {.due = extend(row_int(row, "due"), row_int(row, "extension"))};
    snprintf(deadline.zone, sizeof deadline.zone, "%s", row_text(row, "time_zone") ?: "UTC");
    cJSON_AddNumberToObject(row, "days_late", deadline_days_late(db, &deadline, row_int(row, "submitted")));
    for (const char *const *key = KEYS("submitted", "due", "time_zone", "extension"); *key; key++)
        cJSON_DeleteItemFromObject(row, *key);
    return row;
}

void extension_set(struct db *db, int64_t problem, int64_t user, int64_t due, const char *reason)
{
    db_run(db, "DELETE FROM extensions WHERE problem_id = $1 AND user_id = $2", problem, user);
    if (due)
        db_run(db, "INSERT INTO extensions VALUES ($1, $2, $3, $4)", problem, user, due, reason);
}

cJSON *extensions_list(struct db *db, int64_t problem)
{
    cJSON *rows = db_rows(db,
                          "SELECT e.due_at AS due, u.name AS \"user\", e.due_at, e.reason FROM extensions e "
                          "JOIN users u ON u.id = e.user_id WHERE e.problem_id = $1 ORDER BY lower(u.name)",
                          problem);
    FOREACH_ROW (row, rows) {
        cJSON_AddBoolToObject(row, "in_effect",
                              deadline_with(db, problem, row_int(row, "due")).extended_to != 0);
        cJSON_DeleteItemFromObject(row, "due");
    }
    return rows;
}

void course_set_zone(struct db *db, int64_t course, const char *zone)
{
    db_run(db, "UPDATE courses SET time_zone = $2 WHERE id = $1", course, zone);
}
