#include "judge/online/store/tournaments.h"

#include <inttypes.h>
#include <math.h>

#include "judge/online/clock.h"
#include "judge/online/secrets.h"
#include "judge/online/store/counting.h"
#include "judge/online/store/marks.h"
#include "judge/online/store/overrides.h"
#include "judge/online/store/queue.h"
#include "judge/online/store/rounds.h"
#include "judge/online/store/shown.h"

#define PLAYING "t.state = 'queued' AND t.games_total > 0"
#define SUMMARY                                                                                              \
    "SELECT t.id, c.name AS course, p.name AS problem, t.system, "                                           \
    "CASE WHEN j.running = 1 OR " PLAYING " THEN 'running' ELSE t.state END AS state, "                      \
    "(SELECT COUNT(*) FROM entrants WHERE tournament_id = t.id) AS entrants, t.created_at, "                 \
    "CASE WHEN " PLAYING " THEN 'Playing: ' || t.games_played || ' of ' || t.games_total || ' games' "       \
    "ELSE j.step END AS step, "                                                                              \
    "CASE WHEN " PLAYING " THEN CAST(t.games_played AS DOUBLE PRECISION) / t.games_total "                   \
    "ELSE j.fraction END AS fraction, t.message, "                                                           \
    "EXISTS (SELECT 1 FROM entrants e JOIN submissions s ON s.id = e.submission_id "                         \
    "WHERE e.tournament_id = t.id AND s.tournament_id = t.id) AS \"graded?\" "                               \
    "FROM tournaments t JOIN problems p ON p.id = t.problem_id JOIN courses c ON c.id = p.course_id "        \
    "LEFT JOIN jobs j ON j.subject = t.id AND j.kind = 'tournament' "

#define STUDENTS_STANDING                                                                                    \
    "FROM standings t JOIN problems q ON q.id = t.problem_id JOIN members m ON m.course_id = q.course_id "   \
    "AND m.user_id = t.user_id WHERE t.problem_id = $1 AND m.role = 'student'"

cJSON *tournament_candidates(struct db *db, int64_t problem)
{
    return db_rows(
        db,
        "SELECT u.name AS \"user\", s.team, s.id AS submission, s.submitted_at, s.grade, s.full_marks, "
        "s.ranked AS \"ranked?\", p.counting = 'last' AS \"last_counts?\" FROM submissions s "
        "JOIN problems p ON p.id = s.problem_id JOIN users u ON u.id = s.user_id "
        "WHERE s.problem_id = $1 AND (s.verdict = 'AC' OR s.ranked = 1) "
        "AND (s.passed_over = 0 OR NOT EXISTS (SELECT 1 FROM submissions f "
        "WHERE f.user_id = s.user_id AND f.problem_id = s.problem_id "
        "AND f.final_run IS NOT NULL AND f.verdict = 'AC')) "
        "AND (s.team IN (SELECT t.team " STUDENTS_STANDING ") "
        "OR (s.team IS NULL AND s.user_id IN (SELECT t.user_id " STUDENTS_STANDING " AND t.team IS NULL))) "
        "ORDER BY COALESCE(s.team, ''), CASE WHEN s.team IS NULL THEN lower(u.name) END, s.id",
        problem);
}

int64_t tournament_add(struct db *db, const struct event *event, const char *system, const cJSON *entries)
{
    const struct secret seed = seed_new();
    const int64_t id =
        db_int(db,
               "INSERT INTO tournaments (problem_id, version_id, system, state, seed, created_at) "
               "SELECT id, version_id, $2, 'queued', $3, $4 FROM problems WHERE id = $1 RETURNING id",
               event->problem, system, seed.text, clock_now());
    int64_t count = 0;
    FOREACH_ROW (entry, entries) {
        db_run(db, "INSERT INTO entrants (tournament_id, number, submission_id) VALUES ($1, $2, $3)", id,
               count, row_int(entry, "submission"));
        count++;
    }
    overrides_keep_for_tournament(db, id);
    queue_add(db,
              &(struct new_job){
                  .kind = JOB_TOURNAMENT, .subject = id, .problem = event->problem, .user = event->actor});
    event_add(db, event, "tournament.start", "tournament %" PRId64 ", %s, of %" PRId64, id, system, count);
    return id;
}

cJSON *tournament_get(struct db *db, int64_t tournament)
{
    return db_row(db, "SELECT system, seed, version_id AS version, outputs FROM tournaments WHERE id = $1",
                  tournament);
}

cJSON *tournament_entrants(struct db *db, int64_t tournament)
{
    return db_rows(db,
                   "SELECT e.number, s.id AS submission, s.user_id, u.name AS \"user\", COALESCE(s.team, "
                   "u.nickname) AS nickname, "
                   "s.tournament_id AS graded_by FROM entrants e "
                   "JOIN submissions s ON s.id = e.submission_id JOIN users u ON u.id = s.user_id "
                   "WHERE e.tournament_id = $1 ORDER BY e.number",
                   tournament);
}

void tournament_set_outcome(struct db *db, int64_t tournament, const cJSON *outcome, const char *outputs)
{
    db_run(db, "UPDATE tournaments SET state = 'ready', outcome = $2, outputs = $3 WHERE id = $1", tournament,
           outcome, outputs);
}

void tournament_set_failed(struct db *db, int64_t tournament, const char *message)
{
    db_run(db, "UPDATE tournaments SET state = 'failed', message = $2 WHERE id = $1", tournament, message);
    round_abandon(db, tournament);
}

static cJSON *get_outcome(struct db *db, int64_t tournament)
{
    AUTO_JSON cJSON *row =
        db_row(db, "SELECT outcome AS \"outcome{}\" FROM tournaments WHERE id = $1", tournament);
    return cJSON_DetachItemFromObject(row, "outcome");
}

cJSON *tournament_results(struct db *db, int64_t tournament)
{
    AUTO_JSON cJSON *outcome = get_outcome(db, tournament);
    return cJSON_DetachItemFromObject(outcome, "results");
}

bool tournament_find_match(struct db *db, int64_t tournament, int64_t match, int64_t *start, int64_t *end)
{
    AUTO_JSON cJSON *outcome = get_outcome(db, tournament);
    const cJSON *spans = json_get(outcome, "spans");
    if (match < 1 || match >= cJSON_GetArraySize(spans))
        return false;
    const cJSON *before = cJSON_GetArrayItem(spans, (int)match - 1);
    *start = (int64_t)before->valuedouble;
    *end = (int64_t)before->next->valuedouble;
    return true;
}

/* The user's grade in the problem, if this entry in this tournament gave it. Otherwise NaN. */
static double grade_from(struct db *db, int64_t tournament, const cJSON *entrant, int64_t user)
{
    const int64_t problem = db_int(db, "SELECT problem_id FROM tournaments WHERE id = $1", tournament);
    AUTO_JSON cJSON *cell = counted_grade(db, problem, user);
    const bool counts = row_int(entrant, "graded_by") == tournament && !row_flag(cell, "by_hand") &&
                        row_int(cell, "submission") == row_int(entrant, "submission");
    return counts ? row_number(cell, "grade") : NAN;
}

/*
 * What the tournament gives an entry, or would give it: with its marks by hand, out of the live full marks.
 */
static double entry_grade(struct db *db, int64_t tournament, const cJSON *entrant, const cJSON *result)
{
    const int64_t submission = row_int(entrant, "submission");
    AUTO_JSON cJSON *row =
        db_row(db,
               "SELECT t.version_id, w.full_marks AS played_of, v.full_marks AS live, "
               "s.grade, s.full_marks FROM tournaments t JOIN submissions s ON s.id = $2 "
               "JOIN versions w ON w.id = t.version_id JOIN problems p ON p.id = t.problem_id "
               "JOIN versions v ON v.id = p.version_id WHERE t.id = $1",
               tournament, submission);
    const double live = row_number(row, "live");
    if (row_int(entrant, "graded_by") == tournament)
        return grade_scale(row_number(row, "grade"), row_number(row, "full_marks"), live);
    AUTO_JSON cJSON *marked = marks_add_to_result(db, submission, row_int(row, "version_id"), result);
    return grade_scale(row_number(marked ?: result, "grade"), row_number(row, "played_of"), live);
}

cJSON *tournament_view(struct db *db, int64_t tournament, int64_t user, bool staff)
{
    cJSON *view = db_row(db, SUMMARY "WHERE t.id = $1", tournament);
    if (!view)
        return NULL;
    AUTO_JSON cJSON *outcome = get_outcome(db, tournament);
    AUTO_JSON cJSON *entrants = tournament_entrants(db, tournament);
    cJSON *standings = cJSON_DetachItemFromObject(outcome, "standings") ?: cJSON_CreateArray();
    FOREACH_ROW (row, standings) {
        const cJSON *entrant = cJSON_GetArrayItem(entrants, (int)row_int(row, "entrant"));
        const bool own = submission_has_author(db, row_int(entrant, "submission"), user);
        json_add_text(row, "nickname", row_text(entrant, "nickname"));
        cJSON_AddBoolToObject(row, "you", own);
        cJSON_DeleteItemFromObject(row, "grade");
        if (staff) {
            const cJSON *result =
                cJSON_GetArrayItem(json_get(outcome, "results"), (int)row_int(row, "entrant"));
            json_add_rounded(row, "grade", entry_grade(db, tournament, entrant, result), 2);
            json_add_text(row, "user", row_text(entrant, "user"));
            cJSON_AddNumberToObject(row, "submission", row_number(entrant, "submission"));
        } else {
            json_add_rounded(row, "grade", own ? grade_from(db, tournament, entrant, user) : NAN, 2);
        }
    }
    cJSON_AddItemToObject(view, "standings", standings);
    cJSON_AddItemToObject(view, "matches",
                          cJSON_DetachItemFromObject(outcome, "matches") ?: cJSON_CreateArray());
    return view;
}

cJSON *tournaments_list(struct db *db, int64_t course, bool staff)
{
    return db_rows(db, SUMMARY "WHERE c.id = $1 AND ($3 = 1 OR " TOURNAMENT_IS_SHOWN ") ORDER BY t.id DESC",
                   course, clock_now(), staff);
}

bool tournament_set_published(struct db *db, int64_t tournament, bool published)
{
    return db_run(db, "UPDATE tournaments SET state = $2 WHERE id = $1 AND state IN ('ready', 'published')",
                  tournament, published ? "published" : "ready");
}
