/* The server's own job source, for workers on other machines. The gate has checked the lease in the URL. */
#include "judge/online/api/api.h"
#include "judge/online/files/tree.h"
#include "judge/online/store/queue.h"
#include "judge/result/result.h"

enum {
    STEP_LIMIT = 400,
    CAUSE_LIMIT = 8000,
};

/* NULL if the store has failed. The source takes its own connection, so the request's is given back. */
static struct job_source *take_source(struct request *request)
{
    return request_leave_store(request) ? &request->server->source.source : NULL;
}

static bool relay(struct request *request, enum source_answer answer)
{
    if (answer == SOURCE_REFUSED)
        return refuse_lost_job(request);
    request->refusal = REFUSAL_BUSY;
    return answer == SOURCE_DONE && reply_done(request);
}

bool post_claim(struct request *request)
{
    const char *own = "";
    int format = 0;
    if (!request_keys(request, 2, KEYS("format", "worker")) ||
        !json_get_int(request->json, "format", 1, INT_MAX, &format, &request->error) ||
        !request_line(request, "worker", LABEL_LIMIT, &own))
        return false;
    if (format != ORDER_FORMAT)
        return refuse_input(request,
                            "The server's jobs are of format %d, and this worker's of %d. Run the same "
                            "version of tilejudge on both.",
                            ORDER_FORMAT, format);
    if (request->server->stopping)
        return refuse(request, REFUSAL_BUSY, "The server is stopping.");
    char name[sizeof request->caller.worker_prefix + LABEL_LIMIT];
    snprintf(name, sizeof name, "%s%s", request->caller.worker_prefix, own);
    struct job_source *source = take_source(request);
    cJSON *order = NULL;
    if (!source || source->claim(source, name, &order, &request->error) != SOURCE_DONE)
        return relay(request, SOURCE_TROUBLE);
    return reply_list(request, "order", order ?: cJSON_CreateNull());
}

bool post_renew(struct request *request)
{
    const char *step = "";
    double fraction = 0;
    if (!request_keys(request, 0, KEYS("step", "fraction")) ||
        !request_text(request, "step", STEP_LIMIT, &step) ||
        !json_get_number(request->json, "fraction", 0, 1, &fraction, &request->error))
        return false;
    struct job_source *source = take_source(request);
    return source && relay(request, source->renew(source, request->ticket, step, fraction, &request->error));
}

bool get_job_file(struct request *request)
{
    const struct blobs *blobs = &request->server->home.blobs;
    const char *hash = request->name, *tree = request_query(request, "tree") ?: hash;
    if (!hash_is_valid(tree) || !queue_job_has_input(request->db, request->ticket.job, tree) ||
        (strcmp(tree, hash) != 0 && !tree_names_file(blobs, tree, hash)))
        return refuse(request, REFUSAL_NOT_FOUND, "This job has no file %s.", hash);
    if (reply_stored_file(request, hash, hash))
        return true;
    /* A worker asks again after a failure of the server, but a damaged file has been set aside for good. */
    return !blobs_have(blobs, hash) &&
           refuse(request, REFUSAL_NOT_FOUND, "The server has lost the stored file %s, or it is damaged.",
                  hash);
}

bool post_job_file(struct request *request)
{
    const struct blobs *blobs = &request->server->home.blobs;
    if (!request_leave_store(request))
        return false;
    return blob_draft_finish(blobs, &request->draft, &request->error) &&
                   blob_draft_store(blobs, &request->draft, &request->error)
               ? reply_done(request)
               : refuse_server_error(request);
}

static bool check_result(const cJSON *json, struct error *error)
{
    AUTO_RESULT struct result result = {0};
    return result_from_json(json, &result, error) || error_prefix(error, "the result");
}

static bool check_list(const cJSON *outcome, const char *key, struct error *error)
{
    const cJSON *list = json_get(outcome, key);
    return (cJSON_IsArray(list) && list->child) ||
           error_set(error, "\"%s\": must be a list of one or more", key);
}

static bool check_tournament(const cJSON *outcome, struct error *error)
{
    const cJSON *parts = json_get(outcome, "parts"), *results = json_get(outcome, "results");
    if (parts)
        return check_list(outcome, "parts", error) &&
               (cJSON_GetArraySize(parts) <= ORDER_PART_LIMIT ||
                error_set(error, "\"parts\": must be at most %d", ORDER_PART_LIMIT));
    for (const char *const *key = KEYS("standings", "matches", "spans", "results", "files"); *key; key++)
        if (!check_list(outcome, *key, error))
            return false;
    FOREACH_ROW (result, results)
        if (!check_result(result, error))
            return false;
    return true;
}

static bool check_version(const cJSON *outcome, struct error *error)
{
    const cJSON *description = json_get(outcome, "description");
    const char *text;
    return json_require(outcome, "report", error) && json_get_string(outcome, "report", &text, error) &&
           (!description ||
            (json_require(description, "title", error) &&
             json_get_string(description, "title", &text, error) && kind_from_json(description, error)));
}

/* A worker is trusted about grades, but what it sends must be valid to store and to show. */
static bool check_outcome(enum job_kind kind, const cJSON *outcome, struct error *error)
{
    const cJSON *lacks = json_get(outcome, "lacks");
    if (lacks)
        return (cJSON_IsString(lacks) && strlen(lacks->valuestring) <= CAUSE_LIMIT) ||
               error_set(error, "\"lacks\": must be a text of at most %d bytes", CAUSE_LIMIT);
    switch (kind) {
    case JOB_CHECK:
        return check_version(outcome, error);
    case JOB_TOURNAMENT:
        return check_tournament(outcome, error);
    case JOB_BATCHES:
        return check_list(outcome, "files", error);
    default:
        return json_require(outcome, "result", error) && check_result(json_get(outcome, "result"), error);
    }
}

bool post_finish(struct request *request)
{
    cJSON *files = cJSON_GetObjectItemCaseSensitive(request->json, "files");
    if (!tree_check(files, &request->error) ||
        !check_outcome(request->job_kind, request->json, &request->error))
        return false;
    FOREACH_ROW (file, files)
        if (!blobs_have(&request->server->home.blobs, row_text(file, "hash")))
            return refuse_input(request, "The file \"%.200s\" has not been sent.", row_text(file, "path"));
    struct job_source *source = take_source(request);
    return source && relay(request, source->finish(source, request->ticket, request->json, &request->error));
}

bool post_fail(struct request *request)
{
    const char *cause = "";
    if (!request_keys(request, 1, KEYS("cause")) || !request_text(request, "cause", CAUSE_LIMIT, &cause))
        return false;
    struct job_source *source = take_source(request);
    return source && relay(request, source->fail(source, request->ticket, cause, &request->error));
}

bool post_release(struct request *request)
{
    struct job_source *source = take_source(request);
    return source && relay(request, source->release(source, request->ticket, &request->error));
}
