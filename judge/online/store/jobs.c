#include "judge/online/store/jobs.h"

#include "judge/online/store/deadlines.h"
#include "judge/online/store/overrides.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/reruns.h"
#include "judge/online/store/rounds.h"
#include "judge/online/store/submissions.h"
#include "judge/online/store/tournaments.h"
#include "judge/result/result.h"
#include "validator/support/suggest.h"

const char *const job_kind_names[] = {"grade", "rejudge", "check", "tournament", "tables", NULL};

static enum job_kind kind_of(const cJSON *job)
{
    return suggest_find(row_text(job, "kind"), job_kind_names);
}

static void add_input(cJSON *inputs, const char *tree, const char *folder, const char *name)
{
    char path[128];
    snprintf(path, sizeof path, "%s%s", folder, name);
    cJSON *input = json_append_object(inputs);
    json_add_text(input, "folder", path);
    json_add_text(input, "tree", tree);
}

static void add_entry_input(cJSON *inputs, const char *tree, int number)
{
    char name[16];
    snprintf(name, sizeof name, "%d", number);
    add_input(inputs, tree, "entries/", name);
}

/* Its first job builds the entries, and the later ones need only what the jobs before them wrote. */
static void describe_tournament(struct db *db, int64_t id, cJSON *order, cJSON *inputs)
{
    AUTO_JSON cJSON *tournament = tournament_get(db, id);
    AUTO_JSON cJSON *entrants = tournament_entrants(db, id);
    AUTO_JSON cJSON *earlier = rounds_outputs(db, id);
    row_copy(order, tournament, KEYS("system", "seed"));
    cJSON_AddItemToObject(order, "entrant_overrides", overrides_of_entrants(db, id));
    FOREACH_ROW (outputs, earlier)
        add_input(inputs, row_text(outputs, "tree"), "earlier", "");
    cJSON *entries = cJSON_AddArrayToObject(order, "entries");
    FOREACH_ROW (entrant, entrants) {
        AUTO_JSON cJSON *submission = submission_get(db, row_int(entrant, "submission"));
        if (!earlier || !earlier->child)
            add_entry_input(inputs, row_text(submission, "tree"), (int)row_int(entrant, "number"));
        row_copy(json_append_object(entries), submission, KEYS("name", "tree", "days_late"));
    }
}

static void describe_batches(struct db *db, const cJSON *job, cJSON *order, cJSON *inputs)
{
    const cJSON *part = json_get(job, "detail");
    const cJSON *entrants = json_get(part, "entrants");
    row_copy(order, part, KEYS("tables"));
    cJSON_AddItemToObject(order, "entrant_overrides", overrides_of_entrants(db, row_int(job, "subject")));
    FOREACH_ROW (number, entrants) {
        AUTO_JSON cJSON *entry =
            db_row(db,
                   "SELECT s.tree FROM entrants e JOIN submissions s ON s.id = e.submission_id "
                   "WHERE e.tournament_id = $1 AND e.number = $2",
                   row_int(job, "subject"), number->valueint);
        add_entry_input(inputs, row_text(entry, "tree"), number->valueint);
    }
}

static bool has_entry(struct db *db, const cJSON *job, const char *tree)
{
    const cJSON *part = json_get(job, "detail");
    AUTO_JSON cJSON *entries =
        db_rows(db,
                "SELECT e.number FROM entrants e JOIN submissions s ON s.id = e.submission_id "
                "WHERE e.tournament_id = $1 AND s.tree = $2",
                row_int(job, "subject"), tree);
    const cJSON *seated = json_get(part, "entrants");
    FOREACH_ROW (entry, entries)
        FOREACH_ROW (number, seated)
            if (number->valueint == row_int(entry, "number"))
                return true;
    return kind_of(job) == JOB_TOURNAMENT && entries && entries->child;
}

bool job_has_input(struct db *db, const cJSON *job, const char *tree)
{
    const enum job_kind kind = kind_of(job);
    const int64_t subject = row_int(job, "subject");
    if (kind == JOB_CHECK)
        return db_int(db, "SELECT 1 FROM versions WHERE id = $1 AND (source = $2 OR base = $2)", subject,
                      tree);
    if (db_int(db, "SELECT 1 FROM versions WHERE id = $1 AND tree = $2", row_int(job, "version_id"), tree))
        return true;
    if (kind == JOB_GRADE || kind == JOB_REJUDGE)
        return db_int(db, "SELECT 1 FROM submissions WHERE id = $1 AND tree = $2", subject, tree);
    return (kind == JOB_TOURNAMENT &&
            db_int(db, "SELECT 1 FROM tournament_parts WHERE tournament_id = $1 AND tree = $2", subject,
                   tree)) ||
           has_entry(db, job, tree);
}

/* Returns the order's list of inputs. `tree` may be NULL. */
static cJSON *add_problem(cJSON *order, const char *name, const char *tree)
{
    json_add_text(order, "problem", name ?: "");
    cJSON *inputs = cJSON_AddArrayToObject(order, "inputs");
    if (tree)
        add_input(inputs, tree, "problem/", name ?: "");
    return inputs;
}

static void describe_submission(struct db *db, const cJSON *job, cJSON *order)
{
    AUTO_JSON cJSON *row = deadline_add_days_late(
        db, db_row(db,
                   "SELECT p.name AS problem, (SELECT tree FROM versions WHERE id = $2) AS problem_tree, "
                   "s.name, s.tree, s.seed, " OVERRIDES_OF_SUBMISSION "AS \"overrides{}\", " LATENESS_COLUMNS
                   "FROM submissions s JOIN problems p ON p.id = s.problem_id WHERE s.id = $1",
                   row_int(job, "subject"), row_int(job, "version_id")));
    cJSON *inputs = add_problem(order, row_text(row, "problem"), row_text(row, "problem_tree"));
    add_input(inputs, row_text(row, "tree"), "submission", "");
    row_copy(order, row, KEYS("name", "seed", "days_late", "overrides"));
}

void job_describe(struct db *db, const cJSON *job, cJSON *order)
{
    const enum job_kind kind = kind_of(job);
    if (kind == JOB_GRADE || kind == JOB_REJUDGE) {
        describe_submission(db, job, order);
        return;
    }
    AUTO_JSON cJSON *version = version_get(db, row_int(job, "version_id"));
    cJSON *inputs =
        add_problem(order, row_text(version, "name"), row_text(version, kind == JOB_CHECK ? "base" : "tree"));
    if (kind == JOB_TOURNAMENT) {
        describe_tournament(db, row_int(job, "subject"), order, inputs);
    } else if (kind == JOB_BATCHES) {
        describe_batches(db, job, order, inputs);
    } else {
        add_input(inputs, row_text(version, "source"), "source", "");
        row_copy(order, version, KEYS("shipped"));
    }
}

/* False if the submission's lateness has changed while the job ran, as after an extension. */
static bool add_result(struct db *db, const cJSON *job, const cJSON *body, const char *outputs)
{
    AUTO_JSON cJSON *brief = submission_brief(db, row_int(job, "subject"));
    if (result_lateness_differs(body, row_number(brief, "days_late")))
        return false;
    const struct new_result result = {.submission = row_int(job, "subject"),
                                      .version = row_int(job, "version_id"),
                                      .rejudge = row_int(job, "rejudge_id"),
                                      .cause = kind_of(job) == JOB_GRADE ? "submission" : "rejudge",
                                      .body = body,
                                      .outputs = outputs,
                                      .worker = row_text(job, "worker"),
                                      .brief = brief};
    if (kind_of(job) == JOB_REJUDGE && !result.rejudge)
        rerun_settle(db, result);
    else
        result_add(db, &result);
    return true;
}

bool job_store_outcome(struct db *db, const cJSON *job, const cJSON *outcome, const char *outputs)
{
    const int64_t subject = row_int(job, "subject");
    const cJSON *description = json_get(outcome, "description");
    switch (kind_of(job)) {
    case JOB_CHECK:
        if (description && outputs)
            version_pass(db, subject, outputs, description, row_text(outcome, "report") ?: "");
        else
            version_fail(db, subject, row_text(outcome, "report") ?: "");
        return true;
    case JOB_TOURNAMENT:
        if (json_get(outcome, "parts"))
            round_begin(db, subject, outcome, outputs);
        else
            tournament_set_outcome(db, subject, outcome, outputs);
        return true;
    case JOB_BATCHES:
        round_take_part(db, subject, json_get(job, "detail"), outputs);
        return true;
    default:
        return add_result(db, job, json_get(outcome, "result"), outputs);
    }
}

static void give_up_grade(struct db *db, const cJSON *job, const char *message)
{
    AUTO_JSON cJSON *version = version_get(db, row_int(job, "version_id"));
    AUTO_JSON cJSON *submission = submission_get(db, row_int(job, "subject"));
    AUTO_RESULT struct result result = {0};
    strbuf_add_text(&result.problem, row_text(version, "name") ?: "");
    strbuf_add_text(&result.kind, row_text(version, "kind") ?: "");
    strbuf_add_text(&result.submission, row_text(submission, "name") ?: "");
    result_set_verdict(&result, VERDICT_JE, "%s", message);
    AUTO_JSON cJSON *body = result_to_json(&result);
    add_result(db, job, body, NULL); /* it has no metrics, so no lateness can differ */
}

void job_give_up(struct db *db, const cJSON *job, const char *cause)
{
    AUTO_STRBUF struct strbuf message = {0};
    strbuf_printf(&message, "The judge tried %d times and failed. %s", JOB_ATTEMPTS, cause);
    if (kind_of(job) == JOB_CHECK)
        version_fail(db, row_int(job, "subject"), strbuf_text(&message));
    else if (kind_of(job) == JOB_TOURNAMENT || kind_of(job) == JOB_BATCHES)
        tournament_set_failed(db, row_int(job, "subject"), strbuf_text(&message));
    else
        give_up_grade(db, job, strbuf_text(&message));
}
