/* Problems as their readers see them. */
#include "judge/online/store/problems.h"
#include "judge/author/markdown.h"
#include "judge/author/starter.h"
#include "judge/online/api/api.h"
#include "judge/online/clock.h"
#include "judge/online/gate.h"
#include "judge/online/store/grades.h"
#include "judge/online/versions.h"

cJSON *api_describe_problem(struct request *request)
{
    const int64_t version = version_live(request->db, request->problem);
    AUTO_JSON cJSON *description = version_description(request->db, version);
    AUTO_STRBUF struct strbuf statement = {0};
    if (!markdown_to_html(row_text(description, "statement") ?: "", &statement, &request->error))
        return NULL;
    cJSON *json = problems_view(request->db, request->problem, request->caller.id);
    if (!json)
        return NULL;
    cJSON_AddItemToObject(json, "version",
                          version ? cJSON_CreateNumber((double)version) : cJSON_CreateNull());
    const int64_t next = problems_next_submission(request->db, request->problem, request->caller.id);
    json_add_text(json, "next_submission_at", next ? clock_text(next).text : NULL);
    json_add_text(json, "statement_html", strbuf_text(&statement));
    cJSON_AddItemToObject(json, "attachments",
                          cJSON_DetachItemFromObject(description, "attachments") ?: cJSON_CreateArray());
    row_copy(json, description, KEYS("games", "limits", "rubric"));
    cJSON_AddItemToObject(json, "starters",
                          cJSON_DetachItemFromObject(description, "starters") ?: cJSON_CreateArray());
    return json;
}

bool get_problem(struct request *request)
{
    return reply_json(request, api_describe_problem(request));
}

bool get_problems(struct request *request)
{
    cJSON *problems = problems_list(request->db, request->course, request->caller.id);
    for (cJSON *problem = problems ? problems->child : NULL, *next; problem; problem = next) {
        next = problem->next;
        if (request->role < ROLE_ASSISTANT && !problems_is_shown(problem))
            cJSON_Delete(cJSON_DetachItemViaPointer(problems, problem));
    }
    return reply_list(request, "problems", problems);
}

int64_t api_live_version(struct request *request)
{
    return version_live(request->db, request->problem)
               ?: refuse(request, REFUSAL_CONFLICT, "No version of this problem has passed its check yet.");
}

static bool reply_starter(struct request *request, const cJSON *version)
{
    AUTO(version_close) struct open_version open = {0};
    if (!version_open(&request->server->home.blobs, version, &open, &request->error))
        return refuse_server_error(request);
    AUTO_STRING_LIST struct string_list languages = {0};
    starter_languages(open.problem, &languages);
    const char *language = request_query(request, "language") ?: *string_list_items(&languages) ?: "";
    AUTO_BUNDLE struct bundle bundle = {0};
    /* For a language that it has, the fault is the server's, and the error may name the server's paths. */
    if (!starter_make(open.problem, language, &bundle, &request->error))
        return string_list_has(&languages, language) && refuse_server_error(request);
    if (!bundle_zip(&bundle, open.problem->name, &request->reply.body, &request->error))
        return refuse_server_error(request);
    char name[NAME_LIMIT + 32];
    snprintf(name, sizeof name, "%s-%s.zip", open.problem->name, language);
    reply_name_file(request, name);
    request->reply.type = "application/zip";
    return true;
}

/* Each lays the problem's files out on the disk, and holds a zip of them in memory. */
bool get_starter(struct request *request)
{
    static struct gate packing = GATE_INIT(2);
    AUTO_JSON cJSON *version = version_get(request->db, api_live_version(request));
    if (!version || !request_leave_store(request))
        return false;
    gate_enter(&packing);
    const bool replied = reply_starter(request, version);
    gate_leave(&packing);
    return replied;
}

bool get_leaderboard(struct request *request)
{
    int64_t limit = 100;
    const bool staff = request->role >= ROLE_ASSISTANT;
    AUTO_JSON cJSON *summary = problems_view(request->db, request->problem, request->caller.id);
    if (!staff && !row_flag(summary, "leaderboard"))
        return refuse(request, REFUSAL_FORBIDDEN, "This problem's leaderboard is not shown to students.");
    return request_query_int(request, "limit", 1, 500, &limit) &&
           reply_json(request,
                      leaderboard_view(request->db, request->problem, request->caller.id, staff, (int)limit));
}
