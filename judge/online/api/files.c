/* Uploads, and the lists of them that make a submission or a problem. */
#include "judge/online/api/api.h"
#include "judge/online/files/tree.h"
#include "judge/online/store/uploads.h"

bool post_file(struct request *request)
{
    const struct blobs *blobs = &request->server->home.blobs;
    struct blob_draft *draft = &request->draft;
    if (!request_leave_store(request))
        return false;
    if (!blob_draft_finish(blobs, draft, &request->error))
        return refuse_server_error(request);
    request_rejoin_store(request);
    db_begin_concurrent(request->db);
    upload_add(request->db, request->caller.id, draft->hash.text, draft->size);
    if (db_state(request->db) != DB_SOUND || !blob_draft_store(blobs, draft, &request->error))
        return refuse_server_error(request);
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "hash", draft->hash.text);
    cJSON_AddNumberToObject(json, "size", (double)draft->size);
    return reply_created(request, json);
}

/* -1 unless the caller has uploaded it, and it is still there. */
static int64_t size_of_own(struct request *request, const char *hash)
{
    const int64_t size = hash_is_valid(hash) ? upload_size(request->db, request->caller.id, hash) : -1;
    return size >= 0 && blobs_have(&request->server->home.blobs, hash) ? size : -1;
}

static const cJSON *get_list(struct request *request, const char *key)
{
    const cJSON *list = json_get(request->json, key);
    if (cJSON_IsArray(list) && list->child && cJSON_GetArraySize(list) <= TREE_FILE_LIMIT)
        return list;
    (void)refuse_input(request, "\"%s\": must be a list of 1 to %d", key, TREE_FILE_LIMIT);
    return NULL;
}

/* The caller will not send a file that is said to be here, so that file must stay for another day. */
bool post_missing(struct request *request)
{
    const cJSON *hashes = request_keys(request, 1, KEYS("hashes")) ? get_list(request, "hashes") : NULL;
    if (!hashes)
        return false;
    AUTO_JSON cJSON *missing = cJSON_CreateArray();
    db_begin_unsynced(request->db);
    db_lock_user(request->db, request->caller.id);
    FOREACH_ROW (item, hashes) {
        const char *hash = cJSON_GetStringValue(item);
        if (!hash_is_valid(hash))
            return refuse_input(request, "\"hashes\": each must be %d hex digits", HASH_LENGTH);
        if (size_of_own(request, hash) < 0)
            json_add_text(missing, "", hash);
        else
            upload_renew(request->db, request->caller.id, hash);
    }
    return reply_list(request, "missing", TAKE(missing));
}

static bool add_file(struct request *request, const cJSON *given, struct uploaded_files *uploaded)
{
    const char *path = "", *hash = "";
    bool executable = false;
    if (!json_check_keys(given, KEYS("path", "hash", "executable"), &request->error) ||
        !json_require(given, "path", &request->error) ||
        !json_get_string(given, "path", &path, &request->error) ||
        !json_get_string(given, "hash", &hash, &request->error) ||
        !json_get_bool(given, "executable", &executable, &request->error))
        return error_prefix(&request->error, "\"files\"");
    const int64_t size = size_of_own(request, hash);
    if (size < 0)
        return refuse_input(request, "You have uploaded no file with the hash given for \"%.200s\".", path);
    tree_add(uploaded->files, path, hash, size, executable);
    uploaded->size += size;
    return true;
}

bool api_read_files(struct request *request, struct uploaded_files *uploaded)
{
    const cJSON *list = get_list(request, "files");
    uploaded->files = cJSON_CreateArray();
    uploaded->owner = request->caller.id;
    FOREACH_ROW (given, list)
        if (!add_file(request, given, uploaded))
            return false;
    return list && tree_check(uploaded->files, &request->error);
}

bool api_store_files(struct request *request, struct uploaded_files *uploaded)
{
    const struct blobs *blobs = &request->server->home.blobs;
    if (!blobs_have_room(blobs, 0))
        return refuse_disk_full(request);
    return tree_store(blobs, uploaded->files, &uploaded->tree, &request->error) ||
           refuse_server_error(request);
}

bool api_keep_files(struct request *request, const struct uploaded_files *uploaded)
{
    return files_keep(request->db, uploaded->owner, uploaded->tree.text, uploaded->files) ||
           refuse_input(request, "One of the files was uploaded too long ago. Send it again.");
}

void uploaded_files_free(struct uploaded_files *uploaded)
{
    json_cleanup(&uploaded->files);
}
