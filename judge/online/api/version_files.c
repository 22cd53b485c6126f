/* The files of a problem's versions, for staff to download or edit. */
#include <inttypes.h>
#include <string.h>

#include "judge/online/api/api.h"
#include "judge/online/files/tree.h"
#include "judge/online/gate.h"
#include "judge/online/store/problem_history.h"
#include "judge/submission/bundle.h"
#include "validator/support/file.h"

static cJSON *find_version(struct request *request, int64_t id)
{
    cJSON *version = version_trees(request->db, request->problem, id);
    if (!version)
        (void)refuse(request, REFUSAL_NOT_FOUND, "This problem has no version %" PRId64 ".", id);
    return version;
}

cJSON *api_load_version(struct request *request, int64_t version)
{
    AUTO_JSON cJSON *trees = find_version(request, version);
    if (!trees || row_text(trees, "tree"))
        return trees ? api_load_tree(request, row_text(trees, "tree")) : NULL;
    AUTO_JSON cJSON *files = api_load_tree(request, row_text(trees, "source"));
    AUTO_JSON cJSON *base = files ? api_load_tree(request, row_text(trees, "base")) : NULL;
    FOREACH_ROW (file, base)
        if (!tree_find_file(files, row_text(file, "path")))
            cJSON_AddItemToArray(files, cJSON_Duplicate(file, true));
    return base && tree_check(files, &request->error) ? TAKE(files) : NULL;
}

bool get_version_files(struct request *request)
{
    cJSON *files = api_load_version(request, request->id);
    return files && reply_list(request, "files", files);
}

bool get_version_file(struct request *request)
{
    const char *path = request_query(request, "path") ?: "";
    AUTO_JSON cJSON *files = api_load_version(request, request->id);
    const cJSON *file = tree_find_file(files, path);
    if (!file)
        return files && refuse(request, REFUSAL_NOT_FOUND, "This version has no file \"%.200s\".", path);
    return reply_stored_file(request, row_text(file, "hash"), path_name(path));
}

static bool reply_zip(struct request *request, const cJSON *files, const char *name)
{
    const struct blobs *blobs = &request->server->home.blobs;
    AUTO_BUNDLE struct bundle bundle = {0};
    FOREACH_ROW (file, files) {
        struct bundle_file *copy = bundle_add(&bundle, row_text(file, "path"), &request->error);
        if (!copy || !blobs_verify(blobs, row_text(file, "hash"), &request->error) ||
            !file_read(blobs_path(blobs, row_text(file, "hash")).text, BUNDLE_BYTE_LIMIT, &copy->content,
                       &request->error))
            return refuse_server_error(request);
        copy->executable = row_flag(file, "executable");
    }
    if (!bundle_zip(&bundle, name, &request->reply.body, &request->error))
        return refuse_server_error(request);
    reply_name_file(request, path_printf("%s.zip", name).text);
    request->reply.type = "application/zip";
    return true;
}

/* The zip is made in memory. */
bool get_version_zip(struct request *request)
{
    static struct gate packing = GATE_INIT(2);
    AUTO_JSON cJSON *version = find_version(request, request->id);
    AUTO_JSON cJSON *files = version ? api_load_version(request, request->id) : NULL;
    int64_t size = 0;
    FOREACH_ROW (file, files)
        size += row_int(file, "size");
    if (size > BUNDLE_BYTE_LIMIT || cJSON_GetArraySize(files) > BUNDLE_FILE_LIMIT)
        return refuse(request, REFUSAL_TOO_LARGE,
                      "A zip holds at most %d files and %d MB. Download this version's files one by one.",
                      BUNDLE_FILE_LIMIT, BUNDLE_BYTE_LIMIT >> 20);
    if (!files || !request_leave_store(request))
        return false;
    gate_enter(&packing);
    const bool replied = reply_zip(request, files, row_text(version, "name"));
    gate_leave(&packing);
    return replied;
}
