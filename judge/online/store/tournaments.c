#include "judge/online/store/tournaments.h"

#include <inttypes.h>

#include "judge/online/clock.h"
#include "judge/online/secrets.h"
#include "judge/online/store/grades.h"
#include "judge/online/store/queue.h"
#include "judge/online/store/rounds.h"
#include "judge/online/store/submissions.h"

#define PLAYING "t.state = 'queued' AND t.games_total > 0"
#define SUMMARY                                                                                              \
    "SELECT t.id, c.name AS course, p.name AS problem, t.system, "                                           \
    "CASE WHEN j.running = 1 OR " PLAYING " THEN 'running' ELSE t.state END AS state, "                      \
    "(SELECT COUNT(*) FROM entrants WHERE tournament_id = t.id) AS entrants, t.created_at, "                 \
    "CASE WHEN " PLAYING " THEN 'Playing: ' || t.games_played || ' of ' || t.games_total || ' games' "       \
    "ELSE j.step END AS step, "                                                                              \
    "CASE WHEN " PLAYING " THEN CAST(t.games_played AS DOUBLE PRECISION) / t.games_total "                   \
    "ELSE j.fraction END AS fraction, t.message "                                                            \
    "FROM tournaments t JOIN problems p ON p.id = t.problem_id JOIN courses c ON c.id = p.course_id "        \
    "LEFT JOIN jobs j ON j.subject = t.id AND j.kind = 'tournament' "

int64_t tournament_add(struct db *db, const struct event *event, const char *system, int64_t *entrants)
{
    const struct secret seed = seed_new();
    const int64_t id =
        db_int(db,
               "INSERT INTO tournaments (problem_id, version_id, system, state, seed, created_at) "
               "SELECT id, version_id, $2, 'queued', $3, $4 FROM problems WHERE id = $1 RETURNING id",
               event->problem, system, seed.text, clock_now());
    *entrants =
        db_run(db,
               "INSERT INTO entrants SELECT $1, ROW_NUMBER() OVER (ORDER BY MAX(s.id)) - 1, MAX(s.id) "
               "FROM submissions s JOIN members m ON m.course_id = s.course_id AND m.user_id = s.user_id "
               "WHERE s.problem_id = $2 AND (s.verdict = 'AC' OR s.ranked = 1) AND m.role = 'student' GROUP "
               "BY s.user_id",
               id, event->problem);
    queue_add(db, JOB_TOURNAMENT, id, event->problem, event->actor);
    event_add(db, event, "tournament.start", "tournament %" PRId64 ", %s, of %" PRId64, id, system,
              *entrants);
    return id;
}

cJSON *tournament_get(struct db *db, int64_t tournament)
{
    return db_row(db, "SELECT system, seed, version_id AS version, outputs FROM tournaments WHERE id = $1",
                  tournament);
}

cJSON *tournament_entrants(struct db *db, int64_t tournament)
{
    return db_rows(
        db,
        "SELECT e.number, s.id AS submission, s.user_id, u.name AS \"user\", u.nickname FROM entrants e "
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
        const bool own = row_int(entrant, "user_id") == user;
        json_add_text(row, "nickname", row_text(entrant, "nickname"));
        cJSON_AddBoolToObject(row, "you", own);
        if (staff) {
            json_add_text(row, "user", row_text(entrant, "user"));
            cJSON_AddNumberToObject(row, "submission", row_number(entrant, "submission"));
        } else if (!own) {
            cJSON_DeleteItemFromObject(row, "grade");
            cJSON_AddNullToObject(row, "grade");
        }
    }
    cJSON_AddItemToObject(view, "standings", standings);
    cJSON_AddItemToObject(view, "matches",
                          cJSON_DetachItemFromObject(outcome, "matches") ?: cJSON_CreateArray());
    return view;
}

cJSON *tournaments_list(struct db *db, int64_t course, bool staff)
{
    return db_rows(db, SUMMARY "WHERE c.id = $1 AND ($2 = 1 OR t.state = 'published') ORDER BY t.id DESC",
                   course, staff);
}

static void apply_grades(struct db *db, int64_t id, const struct event *event)
{
    AUTO_JSON cJSON *tournament = tournament_get(db, id);
    AUTO_JSON cJSON *outcome = get_outcome(db, id);
    AUTO_JSON cJSON *entrants = tournament_entrants(db, id);
    FOREACH_ROW (entrant, entrants) {
        AUTO_JSON cJSON *submission = submission_get(db, row_int(entrant, "submission"));
        const cJSON *body = cJSON_GetArrayItem(json_get(outcome, "results"), (int)row_int(entrant, "number"));
        if (row_is(body, "verdict", "JE"))
            continue;
        struct event own = *event;
        own.user = row_int(entrant, "user_id");
        const double before = grade_get(db, own.problem, own.user);
        result_add(db, &(struct new_result){.submission = row_int(submission, "id"),
                                            .version = row_int(tournament, "version"),
                                            .cause = "tournament",
                                            .ranked = true,
                                            .body = body,
                                            .outputs = row_text(submission, "outputs")});
        event_add_grade(db, &own, "grade.tournament", before, grade_get(db, own.problem, own.user), "");
    }
}

bool tournament_publish(struct db *db, int64_t tournament, bool grades, const struct event *event)
{
    if (!db_run(
            db,
            "UPDATE tournaments SET state = 'published' WHERE id = $1 AND state IN ('ready', 'published')",
            tournament))
        return false;
    event_add(db, event, "tournament.publish", "tournament %" PRId64 "%s", tournament,
              grades ? ", with grades" : "");
    if (grades)
        apply_grades(db, tournament, event);
    return true;
}
