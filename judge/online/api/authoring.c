/* Adding problems, updating them, and setting their times and quotas. */
#include <inttypes.h>

#include "judge/online/api/api.h"
#include "judge/online/files/tree.h"
#include "judge/online/store/final_runs.h"
#include "judge/online/store/grades.h"
#include "judge/online/store/problem_history.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/queue.h"
#include "judge/online/store/uploads.h"
#include "judge/online/versions.h"
#include "validator/support/suggest.h"

#define SETTINGS                                                                                             \
    "hidden", "opens_at", "due_at", "closes_at", "quota", "daily_quota", "counting", "weight",               \
        "leaderboard", "teams", "final_run"

static bool read_quota(struct request *request, const char *key, int *quota)
{
    if (!cJSON_IsNull(json_get(request->json, key)))
        return json_get_int(request->json, key, 1, 1000000, quota, &request->error);
    *quota = 0;
    return true;
}

static bool in_order(int64_t first, int64_t second)
{
    return !first || !second || first <= second;
}

static bool apply_settings(struct request *request)
{
    const cJSON *json = request->json;
    struct error *error = &request->error;
    struct problem_settings settings;
    problems_get_settings(request->db, request->problem, &settings);
    int last = settings.count_last;
    const int64_t old_due = settings.due;
    if (!json_get_bool(json, "hidden", &settings.hidden, error) ||
        !json_get_bool(json, "leaderboard", &settings.leaderboard, error) ||
        !json_get_bool(json, "teams", &settings.teams, error) ||
        !json_get_bool(json, "final_run", &settings.final_run, error) ||
        !request_time(request, "opens_at", false, &settings.opens) ||
        !request_time(request, "due_at", true, &settings.due) ||
        !request_time(request, "closes_at", true, &settings.closes) ||
        !read_quota(request, "quota", &settings.quota) ||
        !read_quota(request, "daily_quota", &settings.daily_quota) ||
        !json_get_choice(json, "counting", KEYS("best", "last"), &last, error) ||
        !json_get_number(json, "weight", 0, 1e6, &settings.weight, error))
        return false;
    if (!in_order(settings.opens, settings.due) || !in_order(settings.due, settings.closes) ||
        !in_order(settings.opens, settings.closes))
        return refuse_input(request,
                            "The opening time, the due time and the closing time must be in that order.");
    const bool started = final_runs_exist(request->db, request->problem);
    if (started && !settings.final_run)
        return refuse(request, REFUSAL_CONFLICT, "The final run has started, so it cannot be turned off.");
    const bool postponed = started && old_due && (!settings.due || settings.due > old_due);
    const bool recount = last != settings.count_last;
    settings.count_last = last;
    problems_set_settings(request->db, request->problem, &settings);
    if (recount || postponed) {
        final_runs_reconsider(request->db, request->problem, 0, recount ? 0 : old_due);
        standings_recount(request->db, request_event(request));
    }
    return true;
}

bool patch_problem(struct request *request)
{
    int version = 0;
    AUTO_JSON cJSON *before = api_describe_problem(request);
    if (!request_keys(request, 0, KEYS(SETTINGS, "version")) ||
        !json_get_int(request->json, "version", 1, INT_MAX, &version, &request->error) ||
        !apply_settings(request))
        return false;
    if (version && !version_make_live(request->db, request->problem, version))
        return refuse(request, REFUSAL_CONFLICT,
                      "Version %d is not one of this problem's that passed its check.", version);
    cJSON *after = api_describe_problem(request);
    api_record_changes(request, "problem.change", before, after);
    return reply_json(request, after);
}

bool delete_problem(struct request *request)
{
    const struct event event = request_event(request);
    return problem_remove(request->db, &event)
               ? reply_done(request)
               : refuse(request, REFUSAL_CONFLICT,
                        "This problem has submissions or grades, so it cannot be removed. You can hide it.");
}

static bool list_shipped(struct request *request, struct string_list *names)
{
    return problem_list(request->server->shelf, names, &request->error) || refuse_server_error(request);
}

bool get_shipped(struct request *request)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (!list_shipped(request, &names))
        return false;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "problems",
                          cJSON_CreateStringArray(string_list_items(&names), (int)names.count));
    cJSON *rules = cJSON_AddArrayToObject(json, "rules");
    for (const struct rule_spec *spec = rules_builtin; *spec->name; spec++)
        json_add_text(rules, "", spec->name);
    return reply_json(request, json);
}

/* Stores the version's files: the caller's uploads, or one of the server's own problems. */
static bool read_source(struct request *request, struct uploaded_files *source)
{
    const char *shipped = NULL;
    if (!request_line(request, "shipped", NAME_LIMIT, &shipped))
        return false;
    if (!shipped == !json_get(request->json, "files"))
        return refuse_input(request, "Give either \"files\" or \"shipped\".");
    if (!shipped)
        return api_read_files(request, source) && api_store_files(request, source);
    AUTO_STRING_LIST struct string_list names = {0};
    if (!list_shipped(request, &names))
        return false;
    if (!string_list_has(&names, shipped)) {
        suggest_error(&request->error, "problem", shipped, string_list_items(&names));
        return false;
    }
    source->files =
        version_store_shipped(&request->server->home.blobs, path_join(request->server->shelf, shipped).text,
                              &source->tree, &request->error);
    return source->files || refuse_server_error(request);
}

static bool add_version(struct request *request, const struct uploaded_files *source, const char *base)
{
    const int64_t version = version_add(request->db, &(struct new_version){.problem = request->problem,
                                                                           .author = request->caller.id,
                                                                           .source = source->tree.text,
                                                                           .base = base,
                                                                           .shipped = !source->owner});
    queue_add(request->db, &(struct new_job){.kind = JOB_CHECK,
                                             .subject = version,
                                             .problem = request->problem,
                                             .user = request->caller.id});
    const struct event event = request_event(request);
    event_add(request->db, &event, "problem.version", "version %" PRId64, version);
    return api_keep_files(request, source);
}

bool post_problem(struct request *request)
{
    const char *name;
    AUTO(uploaded_files_free) struct uploaded_files source = {0};
    if (!request_keys(request, 1, KEYS("name", "files", "shipped", SETTINGS)) ||
        !request_line(request, "name", NAME_LIMIT, &name) || !name_check(name, &request->error) ||
        !read_source(request, &source))
        return false;
    db_begin(request->db);
    if (!(request->problem = problems_add(request->db, request->course, name)))
        return refuse(request, REFUSAL_CONFLICT, "This course has a problem %s already. Add a version to it.",
                      name);
    api_record(request, "problem.add",
               row_text(request->json, "shipped") ? "a shipped problem" : "from uploaded files");
    AUTO_JSON cJSON *before = api_describe_problem(request);
    if (!apply_settings(request) || !add_version(request, &source, NULL))
        return false;
    cJSON *after = api_describe_problem(request);
    api_record_changes(request, "problem.change", before, after);
    return reply_created(request, after);
}

bool get_versions(struct request *request)
{
    return reply_list(request, "versions", versions_list(request->db, request->problem));
}

/* Stores the list of files that a patch is laid over: those of version `id`, or with 0 of the live one. */
static bool store_base(struct request *request, int64_t id, struct hash *tree)
{
    if (version_is_being_checked(request->db, request->problem))
        return refuse(request, REFUSAL_CONFLICT,
                      "Another version is still being checked, and this change would undo it. Send it again "
                      "once that has ended.");
    id = id ?: api_live_version(request);
    AUTO_JSON cJSON *files = id ? api_load_version(request, id) : NULL;
    if (!files)
        return false;
    if (id != version_live(request->db, request->problem) &&
        id != version_newest(request->db, request->problem))
        return refuse(request, REFUSAL_CONFLICT,
                      "The problem has changed since version %" PRId64
                      ", and this edit would undo that. Open the "
                      "problem again, and compare.",
                      id);
    if (!tree_store(&request->server->home.blobs, files, tree, &request->error))
        return refuse_server_error(request);
    files_keep(request->db, 0, tree->text, files);
    return true;
}

bool post_version(struct request *request)
{
    bool patch = false;
    int base_version = 0;
    AUTO(uploaded_files_free) struct uploaded_files source = {0};
    if (!request_keys(request, 0, KEYS("files", "shipped", "patch", "base")) ||
        !json_get_bool(request->json, "patch", &patch, &request->error) ||
        !json_get_int(request->json, "base", 1, INT_MAX, &base_version, &request->error) ||
        (base_version && !patch && !refuse_input(request, "\"base\" needs \"patch\": true")) ||
        !read_source(request, &source))
        return false;
    db_begin(request->db);
    struct hash base;
    if ((patch && !store_base(request, base_version, &base)) ||
        !add_version(request, &source, patch ? base.text : NULL))
        return false;
    AUTO_JSON cJSON *versions = versions_list(request->db, request->problem);
    return reply_created(request, cJSON_DetachItemFromArray(versions, 0));
}
