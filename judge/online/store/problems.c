#include "judge/online/store/problems.h"

#include "judge/online/clock.h"
#include "judge/problem/kind.h"

/* For the user $2, at the time $3; $4 is a day before. */
#define PROBLEM_VIEW                                                                                         \
    "SELECT p.name, COALESCE(v.title, p.name) AS title, v.kind, v.rules, v.full_marks, "                     \
    "CASE WHEN p.hidden = 1 OR v.id IS NULL THEN 'draft' WHEN p.opens_at > $3 THEN 'upcoming' "              \
    "WHEN c.archived = 1 OR (p.closes_at < $3 AND COALESCE(e.due_at, 0) < $3) THEN 'closed' "                \
    "WHEN p.due_at < $3 AND COALESCE(e.due_at, 0) < $3 THEN 'late' ELSE 'open' END AS state, "               \
    "p.hidden AS \"hidden?\", p.opens_at, p.due_at, p.closes_at, e.due_at AS extended_at, p.quota, "         \
    "p.daily_quota, p.counting, p.weight, p.leaderboard AS \"leaderboard?\", "                               \
    "(SELECT COUNT(*) " USED ") AS used, (SELECT COUNT(*) " USED " AND submitted_at > $4) AS used_today, "   \
    "COALESCE(h.grade, s.grade) AS grade, h.comment, s.counted_id AS submission "                            \
    "FROM problems p JOIN courses c ON c.id = p.course_id LEFT JOIN versions v ON v.id = p.version_id "      \
    "LEFT JOIN extensions e ON e.problem_id = p.id AND e.user_id = $2 "                                      \
    "LEFT JOIN standings s ON s.problem_id = p.id AND s.user_id = $2 "                                       \
    "LEFT JOIN hand_grades h ON h.problem_id = p.id AND h.user_id = $2 "
#define USED "FROM submissions WHERE user_id = $2 AND problem_id = p.id AND COALESCE(verdict, '') <> 'JE'"

int64_t problems_add(struct db *db, int64_t course, const char *name)
{
    return db_int(
        db, "INSERT INTO problems (course_id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING id",
        course, name);
}

int64_t problems_find(struct db *db, int64_t course, const char *name)
{
    return db_int(db, "SELECT id FROM problems WHERE course_id = $1 AND name = $2", course, name);
}

void problems_get_settings(struct db *db, int64_t problem, struct problem_settings *settings)
{
    AUTO_JSON cJSON *row =
        db_row(db,
               "SELECT hidden, leaderboard, counting, opens_at AS opens, due_at AS due, "
               "closes_at AS closes, quota, daily_quota, weight FROM problems WHERE id = $1",
               problem);
    *settings = (struct problem_settings){
        .hidden = row_int(row, "hidden"),
        .leaderboard = row_int(row, "leaderboard"),
        .count_last = row_is(row, "counting", "last"),
        .opens = row_int(row, "opens"),
        .due = row_int(row, "due"),
        .closes = row_int(row, "closes"),
        .quota = (int)row_int(row, "quota"),
        .daily_quota = (int)row_int(row, "daily_quota"),
        .weight = row_number(row, "weight"),
    };
}

void problems_set_settings(struct db *db, int64_t problem, const struct problem_settings *settings)
{
    db_run(db,
           "UPDATE problems SET hidden = $2, leaderboard = $3, counting = $4, opens_at = $5, due_at = $6, "
           "closes_at = $7, quota = $8, daily_quota = $9, weight = $10 WHERE id = $1",
           problem, settings->hidden, settings->leaderboard, settings->count_last ? "last" : "best",
           db_optional(settings->opens), db_optional(settings->due), db_optional(settings->closes),
           db_optional(settings->quota), db_optional(settings->daily_quota), settings->weight);
}

/* Adds the traits of the kind, and renames a time: only a column whose name ends in _at is read as one. */
static cJSON *finish_view(cJSON *row)
{
    const struct kind *kind = kind_find(row_text(row, "kind"));
    json_add_text(row, "kind_title", kind ? kind->title : NULL);
    cJSON_AddBoolToObject(row, "has_tournaments", kind && kind->has_tournaments);
    cJSON_AddItemToObject(row, "extended_to", cJSON_DetachItemFromObjectCaseSensitive(row, "extended_at"));
    return row;
}

cJSON *problems_list(struct db *db, int64_t course, int64_t user)
{
    const int64_t now = clock_now();
    cJSON *rows =
        db_rows(db, PROBLEM_VIEW "WHERE p.course_id = $1 ORDER BY p.name", course, user, now, now - DAY_MS);
    FOREACH_ROW (row, rows)
        finish_view(row);
    return rows;
}

cJSON *problems_view(struct db *db, int64_t problem, int64_t user)
{
    const int64_t now = clock_now();
    return finish_view(db_row(db, PROBLEM_VIEW "WHERE p.id = $1", problem, user, now, now - DAY_MS));
}

int64_t problems_next_submission(struct db *db, int64_t problem, int64_t user)
{
    const int64_t quota = db_int(db, "SELECT daily_quota FROM problems WHERE id = $1", problem);
    const int64_t oldest =
        quota ? db_int(db,
                       "SELECT (SELECT submitted_at " USED " ORDER BY submitted_at DESC LIMIT 1 OFFSET $3) "
                       "AS oldest FROM problems p WHERE p.id = $1",
                       problem, user, quota - 1)
              : 0;
    return oldest + DAY_MS > clock_now() ? (oldest + DAY_MS + 999) / 1000 * 1000 : 0;
}

bool problems_is_shown(const cJSON *summary)
{
    return summary && !row_is(summary, "state", "draft") && !row_is(summary, "state", "upcoming");
}

int64_t version_add(struct db *db, const struct new_version *version)
{
    return db_int(db,
                  "INSERT INTO versions (problem_id, state, source, base, shipped, created_by, created_at) "
                  "VALUES ($1, 'checking', $2, $3, $4, $5, $6) RETURNING id",
                  version->problem, version->source, version->base, version->shipped,
                  db_optional(version->author), clock_now());
}

void version_pass(struct db *db, int64_t version, const char *tree, const cJSON *description,
                  const char *report)
{
    const int64_t problem = db_int(
        db,
        "UPDATE versions SET state = 'ready', tree = $2, title = $3, kind = $4, rules = $5, full_marks = $6, "
        "description = $7, report = $8 WHERE id = $1 RETURNING problem_id",
        version, tree, row_text(description, "title"), row_text(description, "kind"),
        row_text(description, "rules"), row_number(description, "full_marks"), description, report);
    db_run(db, "UPDATE problems SET version_id = $2 WHERE id = $1 AND COALESCE(version_id, 0) < $2", problem,
           version);
}

void version_fail(struct db *db, int64_t version, const char *report)
{
    db_run(db, "UPDATE versions SET state = 'failed', report = $2 WHERE id = $1", version, report);
}

bool version_make_live(struct db *db, int64_t problem, int64_t version)
{
    return db_run(db,
                  "UPDATE problems SET version_id = $2 WHERE id = $1 AND EXISTS ("
                  "SELECT 1 FROM versions WHERE id = $2 AND problem_id = $1 AND state = 'ready')",
                  problem, version);
}

int64_t version_live(struct db *db, int64_t problem)
{
    return db_int(db, "SELECT version_id FROM problems WHERE id = $1", problem);
}

int64_t version_newest(struct db *db, int64_t problem)
{
    return db_int(db, "SELECT MAX(id) FROM versions WHERE problem_id = $1", problem);
}

bool version_is_being_checked(struct db *db, int64_t problem)
{
    return db_int(db, "SELECT 1 FROM versions WHERE problem_id = $1 AND state = 'checking' LIMIT 1", problem);
}

cJSON *version_get(struct db *db, int64_t version)
{
    return db_row(
        db,
        "SELECT v.id, p.name, v.tree, v.source, v.base, v.shipped AS \"shipped?\", v.kind FROM versions v "
        "JOIN problems p ON p.id = v.problem_id WHERE v.id = $1",
        version);
}

cJSON *version_description(struct db *db, int64_t version)
{
    AUTO_JSON cJSON *row =
        db_row(db, "SELECT description AS \"description{}\" FROM versions WHERE id = $1", version);
    return cJSON_DetachItemFromObject(row, "description");
}

cJSON *versions_list(struct db *db, int64_t problem)
{
    return db_rows(
        db,
        "SELECT v.id, v.tree AS hash, v.state, v.id = p.version_id AS \"live?\", v.report, "
        "u.name AS created_by, v.created_at, j.step, j.fraction FROM versions v "
        "JOIN problems p ON p.id = v.problem_id LEFT JOIN users u ON u.id = v.created_by "
        "LEFT JOIN jobs j ON j.subject = v.id AND j.kind = 'check' WHERE p.id = $1 ORDER BY v.id DESC",
        problem);
}

void extension_set(struct db *db, int64_t problem, int64_t user, int64_t due, const char *reason)
{
    db_run(db, "DELETE FROM extensions WHERE problem_id = $1 AND user_id = $2", problem, user);
    if (due)
        db_run(db, "INSERT INTO extensions VALUES ($1, $2, $3, $4)", problem, user, due, reason);
}

cJSON *extensions_list(struct db *db, int64_t problem)
{
    return db_rows(
        db,
        "SELECT u.name AS \"user\", e.due_at, e.reason FROM extensions e JOIN users u ON u.id = e.user_id "
        "WHERE e.problem_id = $1 ORDER BY lower(u.name)",
        problem);
}
