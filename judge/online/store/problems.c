#include "judge/online/store/problems.h"

#include <string.h>

#include "judge/build/run_terms.h"
#include "judge/online/clock.h"
#include "judge/online/store/counting.h"
#include "judge/online/store/deadlines.h"
#include "judge/problem/kind.h"
#include "validator/support/suggest.h"

/* For the user $2, at the time $3; $4 is a day before. */
#define PROBLEM_VIEW                                                                                         \
    "SELECT p.id, p.name, COALESCE(v.title, p.name) AS title, v.kind, v.rules, "                             \
    "v.full_marks, CASE WHEN p.hidden = 1 "                                                                  \
    "OR v.id IS NULL THEN 'draft' WHEN p.opens_at > $3 THEN 'upcoming' END AS state, "                       \
    "p.hidden AS \"hidden?\", p.opens_at, p.due_at, p.closes_at, p.quota, p.final_run AS \"final_run?\", "   \
    "p.daily_quota, p.counting, p.weight, p.leaderboard AS \"leaderboard?\", p.teams AS \"teams?\", "        \
    "(SELECT COUNT(*) " USED ") AS used, (SELECT COUNT(*) " USED " AND submitted_at > $4) AS used_today "    \
    "FROM problems p LEFT JOIN versions v ON v.id = p.version_id "
/* The user's own, and all of their team's, so that a new member brings no new quota. */
#define USED                                                                                                 \
    "FROM submissions WHERE id IN (SELECT id FROM submissions WHERE user_id = $2 AND problem_id = p.id "     \
    "UNION ALL SELECT submission_id FROM teammates WHERE user_id = $2 AND problem_id = p.id "                \
    "UNION ALL SELECT id FROM submissions "                                                                  \
    "WHERE problem_id = p.id AND team = " TEAM_IN_PROBLEM ") AND COALESCE(verdict, '') <> 'JE'"

int64_t problems_add(struct db *db, int64_t course, const char *name)
{
    return db_int(db,
                  "INSERT INTO problems (course_id, name, final_run) "
                  "VALUES ($1, $2, 1) ON CONFLICT DO NOTHING RETURNING id",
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
               "SELECT hidden, final_run, leaderboard, teams, counting, opens_at AS opens, due_at AS due, "
               "closes_at AS closes, quota, daily_quota, weight FROM problems WHERE id = $1",
               problem);
    *settings = (struct problem_settings){
        .hidden = row_int(row, "hidden"),
        .leaderboard = row_int(row, "leaderboard"),
        .teams = row_int(row, "teams"),
        .count_last = row_is(row, "counting", "last"),
        .final_run = row_int(row, "final_run"),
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
           "UPDATE problems "
           "SET hidden = $2, leaderboard = $3, counting = $4, opens_at = $5, due_at = $6, closes_at = $7, "
           "quota = $8, daily_quota = $9, weight = $10, teams = $11, final_run = $12 WHERE id = $1",
           problem, settings->hidden, settings->leaderboard, settings->count_last ? "last" : "best",
           db_optional(settings->opens), db_optional(settings->due), db_optional(settings->closes),
           db_optional(settings->quota), db_optional(settings->daily_quota), settings->weight,
           settings->teams, settings->final_run);
}

static void add_time(cJSON *row, const char *key, int64_t time)
{
    json_add_text(row, key, time ? clock_text(time).text : NULL);
}

/* Adds the user's own times and grade, and the traits of the kind. */
static cJSON *finish_view(struct db *db, cJSON *row, int64_t user, int64_t now)
{
    if (!row)
        return NULL;
    const int64_t problem = row_int(row, "id");
    cJSON_DeleteItemFromObject(row, "id");
    const struct deadline deadline = deadline_get(db, problem, user);
    if (!row_text(row, "state"))
        cJSON_ReplaceItemInObjectCaseSensitive(row, "state",
                                               cJSON_CreateString(deadline_state(&deadline, now)));
    add_time(row, "own_due_at", deadline.due);
    add_time(row, "own_closes_at", deadline.closes);
    add_time(row, "extended_to", deadline.extended_to);
    AUTO_JSON cJSON *cell = counted_grade(db, problem, user);
    row_copy(row, cell, KEYS("grade", "provisional", "comment", "submission", "unmarked", "regrading"));
    cJSON_AddItemToObject(row, "team", team_view(db, problem, user));
    const struct kind *kind = kind_find(row_text(row, "kind"));
    json_add_text(row, "kind_title", kind ? kind->title : NULL);
    cJSON_AddBoolToObject(row, "has_tournaments", kind && kind->has_tournaments);
    return row;
}

cJSON *problems_list(struct db *db, int64_t course, int64_t user)
{
    const int64_t now = clock_now();
    cJSON *rows =
        db_rows(db, PROBLEM_VIEW "WHERE p.course_id = $1 ORDER BY p.name", course, user, now, now - DAY_MS);
    FOREACH_ROW (row, rows)
        finish_view(db, row, user, now);
    return rows;
}

cJSON *problems_view(struct db *db, int64_t problem, int64_t user)
{
    const int64_t now = clock_now();
    return finish_view(db, db_row(db, PROBLEM_VIEW "WHERE p.id = $1", problem, user, now, now - DAY_MS), user,
                       now);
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

/* The {"name", "max"} of each, or NULL if there are none. */
static cJSON *hand_entries(const cJSON *description)
{
    cJSON *entries = NULL;
    for (const char *const *key = KEYS("criteria", "penalties"); *key; key++) {
        const cJSON *lines = json_get(json_get(description, "rubric"), *key);
        FOREACH_ROW (line, lines)
            if (row_flag(line, "by_hand"))
                row_copy(json_append_object(entries = entries ?: cJSON_CreateArray()), line,
                         KEYS("name", "max"));
    }
    return entries;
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
    AUTO_JSON cJSON *by_hand = hand_entries(description);
    if (by_hand)
        db_run(db, "UPDATE versions SET hand_entries = $2 WHERE id = $1", version, by_hand);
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

double version_full_marks(struct db *db, int64_t problem)
{
    AUTO_JSON cJSON *row = db_row(
        db, "SELECT v.full_marks FROM problems p JOIN versions v ON v.id = p.version_id WHERE p.id = $1",
        problem);
    return row_number(row, "full_marks");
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

static bool differ_in(const cJSON *first, const cJSON *second, const char *key)
{
    const cJSON *one = json_get(first, key), *other = json_get(second, key);
    return one && other && !cJSON_Compare(one, other, true);
}

static void add_name(struct string_list *names, const char *name)
{
    if (!string_list_has(names, name))
        string_list_printf(names, "%s", name);
}

/* The terms of `one` that `other` lacks or has otherwise. */
static void compare_terms(const cJSON *one, const cJSON *other, struct string_list *names)
{
    const cJSON *terms = json_get(one, "run_terms"), *others = json_get(other, "run_terms");
    FOREACH_ROW (term, terms) {
        /* These are compared with their defaults filled in, or are in no run. */
        const bool apart = suggest_find(term->string, KEYS("limits", "games", "audit", "check_rewards",
                                                           "$schema", "format", "starter_environment")) >= 0;
        if (!apart && (others || !run_term_is_original(term->string)) &&
            !cJSON_Compare(term, json_get(others, term->string), true))
            add_name(names, term->string);
    }
    const cJSON *classes = json_get(one, "limits");
    FOREACH_ROW (limits, classes) {
        const cJSON *same_class = json_get(json_get(other, "limits"), limits->string);
        FOREACH_ROW (limit, same_class ? limits : NULL)
            if (strcmp(limit->string, "moves_per_second") != 0 &&
                !cJSON_Compare(limit, json_get(same_class, limit->string), true))
                add_name(names, limit->string);
    }
}

void versions_compare_runs(struct db *db, int64_t first, int64_t second, struct string_list *names)
{
    AUTO_JSON cJSON *one = version_description(db, first), *other = version_description(db, second);
    if (!one || !other)
        return;
    for (const char *const *key = KEYS("kind", "games", "audit", "check_rewards"); *key; key++)
        if (differ_in(one, other, *key))
            add_name(names, *key);
    if (differ_in(one, other, "rule_set"))
        add_name(names, "rules");
    compare_terms(one, other, names);
    compare_terms(other, one, names);
}

bool versions_grade_differently(struct db *db, int64_t first, int64_t second)
{
    AUTO_STRING_LIST struct string_list names = {0};
    versions_compare_runs(db, first, second, &names);
    AUTO_JSON cJSON *one = version_description(db, first), *other = version_description(db, second);
    return names.count || differ_in(one, other, "rubric") || differ_in(one, other, "limits");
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
