#include "judge/online/versions.h"

#include "judge/author/attachments.h"
#include "judge/author/starter.h"
#include "judge/author/statement.h"
#include "judge/build/run_terms.h"
#include "judge/kinds/opponents.h"
#include "judge/online/files/tree.h"
#include "judge/online/store/accounts.h"
#include "judge/online/store/courses.h"
#include "judge/online/store/events.h"
#include "judge/online/store/problem_history.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/queue.h"
#include "judge/online/store/uploads.h"

cJSON *version_describe(const struct problem *problem, struct error *error)
{
    AUTO_STRBUF struct strbuf statement = {0};
    AUTO_JSON cJSON *terms = run_terms_read(problem, error);
    AUTO_JSON cJSON *rubric =
        json_read_file(path_join(problem->folder, "rubric.json").text, JSON_FILE_LIMIT, error);
    if (!terms || !rubric || (statement_exists(problem) && !statement_read(problem, &statement, error)))
        return NULL;
    AUTO_BUNDLE struct bundle attachments = {0};
    if (!attachments_read(problem, &attachments, error))
        return NULL;
    struct marks marks;
    rubric_zero(&problem->rubric, &marks);
    AUTO_STRING_LIST struct string_list starters = {0};
    starter_languages(problem, &starters);

    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "title", problem->title);
    json_add_text(json, "kind", problem->kind->name);
    json_add_text(json, "rules", problem->rules->spec.name);
    json_add_text(json, "game", game_names[problem->scope.game]);
    json_add_rounded(json, "full_marks", marks.full, 6);
    cJSON_AddNumberToObject(json, "games", problem->games);
    cJSON_AddItemToObject(json, "limits", limits_to_json(problem->limits));
    cJSON_AddItemToObject(json, "rubric", TAKE(rubric));
    cJSON_AddItemToObject(json, "starters",
                          cJSON_CreateStringArray(string_list_items(&starters), (int)starters.count));
    json_add_text(json, "statement", strbuf_text(&statement));
    bundle_add_json(json, "attachments", &attachments);
    cJSON_AddItemToObject(json, "rule_set", cJSON_Duplicate(json_get(terms, "rules"), true));
    cJSON_AddItemToObject(json, "run_terms", TAKE(terms));
    cJSON_AddBoolToObject(json, "audit", problem->audit != AUDIT_OFF);
    cJSON_AddBoolToObject(json, "evidence_off", problem->evidence == EVIDENCE_POLICY_OFF);
    if (!cJSON_AddBoolToObject(json, "check_rewards", problem->check_rewards))
        (void)error_no_memory(error);
    return json;
}

bool version_open(const struct blobs *blobs, const cJSON *version, struct open_version *open,
                  struct error *error)
{
    if (open->problem && open->id == row_int(version, "id"))
        return true;
    version_close(open);
    if (!row_text(version, "tree"))
        return error_set(error, "the problem has no version that passed its check");
    AUTO_JSON cJSON *files = tree_load(blobs, row_text(version, "tree"), error);
    if (!files || !(open->folder = work_folder_make(blobs, error)))
        return false;
    const struct path folder = path_join(open->folder, row_text(version, "name"));
    open->id = row_int(version, "id");
    return tree_to_folder(blobs, files, folder.text, error) &&
           (open->problem = problem_load(folder.text, error));
}

void version_close(struct open_version *open)
{
    problem_cleanup(&open->problem);
    work_folder_remove(&open->folder);
    *open = (struct open_version){0};
}

cJSON *version_store_shipped(const struct blobs *blobs, const char *folder, struct hash *tree,
                             struct error *error)
{
    AUTO_JSON cJSON *files = tree_from_folder(blobs, folder, "solutions", error);
    return files && tree_store(blobs, files, tree, error) ? TAKE(files) : NULL;
}

static bool is_wanted(struct db *db, int64_t problem, const struct hash *tree)
{
    AUTO_JSON cJSON *newest = version_get(db, version_newest(db, problem));
    return !newest || (row_flag(newest, "shipped") && !row_is(newest, "source", tree->text));
}

bool version_import(const struct home *home, const char *shelf, const char *name, struct error *error)
{
    const struct path folder = path_join(shelf, name);
    struct hash tree;
    AUTO_JSON cJSON *files =
        name_check(name, error) ? version_store_shipped(&home->blobs, folder.text, &tree, error) : NULL;
    if (!files)
        return false;
    AUTO_DB struct db *db = db_acquire(home->database);
    const int64_t course = course_find(db, DEFAULT_COURSE);
    const int64_t known = problems_find(db, course, name);
    if (course_is_archived(db, course) || (!known && problem_was_removed(db, course, name)) ||
        !is_wanted(db, known, &tree))
        return db_check(db, error);
    AUTO_PROBLEM struct problem *loaded = problem_load(folder.text, error);
    AUTO_JSON cJSON *description = loaded ? version_describe(loaded, error) : NULL;
    if (!description)
        return false;
    db_begin(db);
    const int64_t problem = problems_find(db, course, name) ?: problems_add(db, course, name);
    if (is_wanted(db, problem, &tree)) {
        const int64_t version =
            version_add(db, &(struct new_version){.problem = problem, .source = tree.text, .shipped = true});
        files_keep(db, 0, tree.text, files);
        struct error untrained;
        if (opponents_check_prepared(loaded, &untrained))
            version_pass(db, version, tree.text, description, "Loaded from the server's folder of problems.");
        else
            queue_add(db, &(struct new_job){.kind = JOB_CHECK, .subject = version, .problem = problem});
        event_add(db, &(struct event){.course = course, .problem = problem}, "problem.version",
                  "version %lld, from the server's folder", (long long)version);
    }
    db_commit(db);
    return db_check(db, error);
}
