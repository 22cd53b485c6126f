#include "judge/online/store/submissions.h"

#include <math.h>
#include <string.h>

#include "judge/course/datetime.h"
#include "judge/online/clock.h"
#include "judge/online/secrets.h"
#include "judge/online/store/counting.h"
#include "judge/online/store/deadlines.h"
#include "judge/online/store/final_runs.h"
#include "judge/online/store/marks.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/queue.h"
#include "judge/online/store/rejudge_sql.h"
#include "judge/problem/kind.h"

/* It says whether it counts for the author $2, or with 0 for any. */
#define SUMMARY                                                                                              \
    "SELECT s.id, c.name AS course, p.name AS problem, u.name AS \"user\", s.name, s.size, s.submitted_at, " \
    "CASE WHEN s.result_id IS NOT NULL THEN 'done' WHEN j.running = 1 THEN 'running' "                       \
    "ELSE 'queued' END AS state, s.verdict, s.grade, s.full_marks, s.score, s.tournament_id AS tournament, " \
    "s.team, s.unmarked AS \"unmarked?\", "                                                                  \
    "EXISTS (SELECT 1 FROM standings t "                                                                     \
    "WHERE t.counted_id = s.id AND $2 IN (0, t.user_id)) AS \"counted?\", " IS_HALF_APPLIED                  \
    "AS \"regrading?\", " IS_PROVISIONAL "AS \"provisional?\", " RESULT_CAUTIONS
#define SUMMARY_TABLES                                                                                       \
    "FROM submissions s JOIN courses c ON c.id = s.course_id JOIN problems p ON p.id = s.problem_id "        \
    "JOIN users u ON u.id = s.user_id "                                                                      \
    "LEFT JOIN jobs j ON j.subject = s.id AND j.kind = 'grade' " CURRENT_RESULT

#define SECRECY HAS_SECRET_SEED "AS \"sealed?\", p.final_seed AS secret_seed"
#define CURRENT_RESULT "LEFT JOIN results r ON r.id = s.result_id "

int64_t submission_add(struct db *db, const struct new_submission *submission)
{
    const struct secret seed = seed_new();
    const int64_t id =
        db_int(db,
               "INSERT INTO submissions (course_id, problem_id, user_id, name, tree, size, seed, "
               "client_key, submitted_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id",
               submission->course, submission->problem, submission->user, submission->name, submission->tree,
               submission->size, seed.text, submission->key, clock_now());
    team_share(db, id);
    queue_add(
        db, &(struct new_job){
                .kind = JOB_GRADE, .subject = id, .problem = submission->problem, .user = submission->user});
    standings_refresh_submission(db, id);
    return id;
}

int64_t submission_find_key(struct db *db, int64_t problem, int64_t user, const char *key)
{
    return db_int(db, "SELECT id FROM submissions WHERE user_id = $1 AND problem_id = $2 AND client_key = $3",
                  user, problem, key);
}

int64_t submissions_waiting(struct db *db, int64_t user)
{
    return db_int(db, "SELECT COUNT(*) FROM submissions WHERE user_id = $1 AND result_id IS NULL", user);
}

cJSON *submission_brief(struct db *db, int64_t submission)
{
    return deadline_add_days_late(
        db,
        db_row(db,
               "SELECT " OWNER_COLUMNS
               ", EXISTS (SELECT 1 FROM hand_marks WHERE problem_id = p.id) AS \"marks?\", " LATENESS_COLUMNS
               "FROM submissions s JOIN problems p ON p.id = s.problem_id WHERE s.id = $1",
               submission));
}

cJSON *submission_view(struct db *db, int64_t submission, int64_t viewer)
{
    return deadline_add_days_late(
        db,
        db_row(db,
               SUMMARY
               ", CASE WHEN j.running = 0 THEN (SELECT COUNT(*) FROM jobs a "
               "WHERE a.running = 0 AND (a.turn, a.id) <= (j.turn, j.id)) END AS place, j.step, j.fraction, "
               "s.tree, " SECRECY ", r.outputs AS output_tree, "
               "r.body AS \"result{}\", " LATENESS_COLUMNS SUMMARY_TABLES "WHERE s.id = $1",
               submission, viewer));
}

cJSON *submission_get(struct db *db, int64_t submission)
{
    return deadline_add_days_late(
        db,
        db_row(db,
               "SELECT s.id, s.problem_id AS problem, s.user_id AS \"user\", s.name, s.tree, s.seed, " SECRECY
               ", r.version_id AS version, r.ranked AS \"ranked?\", r.outputs, "
               "r.body AS \"result{}\", " LATENESS_COLUMNS
               "FROM submissions s JOIN problems p ON p.id = s.problem_id " CURRENT_RESULT "WHERE s.id = $1",
               submission));
}

cJSON *submission_own_result(struct db *db, int64_t submission)
{
    /* `back` is the current result and those that it replaced, as far as the first without a tournament. */
    return db_row(
        db,
        "WITH RECURSIVE back (id) AS (SELECT result_id FROM submissions WHERE id = $1 "
        "UNION ALL SELECT r.replaces FROM results r JOIN back ON back.id = r.id WHERE r.ranked = 1) "
        "SELECT own.version_id AS version, own.body AS \"result{}\", "
        "COALESCE((SELECT r.version_id FROM results r JOIN back ON back.id = r.id WHERE r.cause = 'regrade' "
        "ORDER BY r.id DESC LIMIT 1), own.version_id) AS regraded FROM results own "
        "JOIN back ON back.id = own.id WHERE own.ranked = 0",
        submission);
}

int64_t submission_version_played(struct db *db, int64_t submission)
{
    return db_int(db,
                  "SELECT x.version_id FROM submissions s JOIN results r ON r.id = s.result_id "
                  "JOIN results x ON x.submission_id = s.id AND x.outputs = r.outputs "
                  "WHERE s.id = $1 ORDER BY x.id LIMIT 1",
                  submission);
}

bool result_lateness_differs(const cJSON *result, double days_late)
{
    const double taken = row_number(json_get(result, "metrics"), "days_late");
    return fabs(taken - days_late) * DAY_SECONDS > 0.5;
}

cJSON *submissions_judged(struct db *db, int64_t problem, int64_t user)
{
    return db_rows(db,
                   "SELECT id FROM submissions WHERE id IN " AUTHORED "AND result_id IS NOT NULL ORDER BY id",
                   problem, user);
}

cJSON *submissions_ranked(struct db *db, int64_t problem, int64_t user, int64_t except)
{
    return db_rows(db,
                   "SELECT id FROM submissions WHERE id IN " AUTHORED
                   "AND ranked = 1 AND COALESCE(tournament_id, 0) <> $3",
                   problem, user, except);
}

cJSON *submissions_counts(struct db *db)
{
    return db_row(db, "SELECT (SELECT MAX(id) FROM submissions) AS total, (SELECT COUNT(*) FROM submissions "
                      "WHERE course_id IN (SELECT id FROM courses) AND verdict = 'JE') AS failed");
}

/* The page is chosen first, by the narrowest index that the filter allows, and only then joined. */
#define LIST(narrowest)                                                                                      \
    db_rows(db, PAGE_WHERE narrowest AND_FILTERED, filter->course, filter->user, filter->problem,            \
            filter->verdict ?: "", filter->before, filter->limit)
#define PAGE_WHERE SUMMARY SUMMARY_TABLES "WHERE s.id IN (SELECT id FROM submissions WHERE "
#define AND_FILTERED                                                                                         \
    " AND course_id + 0 = $1 AND $3 IN (0, problem_id) AND $4 IN ('', verdict) "                             \
    "AND id < $5 ORDER BY id DESC LIMIT $6) ORDER BY s.id DESC"

cJSON *submissions_list(struct db *db, const struct submission_filter *filter)
{
    if (filter->user)
        return LIST("id IN (SELECT submission_id FROM authors WHERE user_id = $2)");
    if (filter->verdict)
        return LIST("course_id = $1 AND verdict = $4");
    return filter->problem ? LIST("problem_id = $3") : LIST("course_id = $1");
}

const char *score_metric(const char *kind)
{
    return metric_names[(kind_find(kind) ?: kind_default)->score.metric];
}

static void note_cautions(struct db *db, int64_t id, const struct new_result *result)
{
    const bool unproven =
        row_is(result->body, "verdict", "AC") && row_is(result->body, "evidence", "unproven");
    const bool unloaded = cJSON_GetArraySize(json_get(result->body, "unloaded_weights"));
    if (!unproven && !unloaded)
        return;
    AUTO_JSON cJSON *problem = version_description(db, result->version);
    db_defer(db, "UPDATE results SET unproven = $2, unloaded_weights = $3 WHERE id = $1", id,
             unproven && !row_flag(problem, "evidence_off"), unloaded);
}

void result_add(struct db *db, const struct new_result *result)
{
    AUTO_JSON cJSON *read = result->brief ? NULL : submission_brief(db, result->submission);
    const cJSON *owner = result->brief ?: read;
    history_lock_owner(db, owner);
    const bool needs_marks =
        !result->has_marks && (row_flag(owner, "marks") || json_get(result->body, "hand_marks"));
    AUTO_JSON cJSON *marked =
        needs_marks ? marks_add_to_result(db, result->submission, result->version, result->body) : NULL;
    const cJSON *body = marked ?: result->body, *metrics = json_get(body, "metrics");
    const bool ranked = result->ranked;
    const double score =
        row_number(metrics, ranked ? "points_percent" : score_metric(row_text(body, "kind")));
    const int64_t id =
        db_int(db,
               "INSERT INTO results (submission_id, version_id, rejudge_id, replaces, cause, verdict, grade, "
               "full_marks, score, ranked, outputs, worker, created_at, body) VALUES ($1, $2, $3, "
               "(SELECT result_id FROM submissions WHERE id = $1), $4, $5, $6, "
               "(SELECT full_marks FROM versions WHERE id = $2), $7, $8, $9, $10, $11, $12) RETURNING id",
               result->submission, result->version, db_optional(result->rejudge), result->cause,
               row_text(body, "verdict"), row_number(body, "grade"), score, ranked, result->outputs,
               result->worker, clock_now(), body);
    note_cautions(db, id, result);
    if (row_flag(body, "unmarked"))
        db_defer(db, "UPDATE results SET unmarked = 1 WHERE id = $1", id);
    if (result->rejudge)
        return;
    db_defer(db,
             "UPDATE submissions AS s SET " TAKE_RESULT ", tournament_id = CASE WHEN r.ranked = 1 "
             "THEN COALESCE(NULLIF($3, 0), s.tournament_id) END FROM results r WHERE r.id = $2 AND s.id = $1",
             result->submission, id, result->tournament);
    if (!result->one_of_many)
        standings_refresh_owner(db, owner);
}

cJSON *results_list(struct db *db, int64_t submission)
{
    return db_rows(
        db,
        "SELECT r.id, r.id = s.result_id AS \"current?\", r.cause, r.version_id AS version, r.worker, "
        "r.created_at, p.final_seed AS secret_seed, r.body AS \"result{}\" FROM results r JOIN submissions s "
        "ON s.id = r.submission_id "
        "JOIN problems p ON p.id = s.problem_id "
        "LEFT JOIN rejudges j ON j.id = r.rejudge_id "
        "WHERE s.id = $1 AND (j.id IS NULL OR j.state = 'applied' OR "
        "(j.state = 'applying' AND NOT " IS_FRESH ")) ORDER BY r.id DESC",
        submission);
}
