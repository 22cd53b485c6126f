/* The images and other files that go with a statement. */
#include <string.h>

#include "judge/author/markdown.h"
#include "judge/online/api/api.h"
#include "judge/online/files/tree.h"
#include "judge/online/store/problems.h"
#include "validator/support/path.h"

/* An SVG image may have styles of its own. Opened as a page, a file has no scripts and no origin. */
#define ATTACHMENT_POLICY                                                                                    \
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; sandbox"

static bool is_listed(const cJSON *paths, const char *path)
{
    FOREACH_ROW (item, paths)
        if (cJSON_IsString(item) && strcmp(item->valuestring, path) == 0)
            return true;
    return false;
}

/* Always as a download, which a browser ignores only for an image in a page. */
bool get_attachment(struct request *request)
{
    const char *path = request_query(request, "path") ?: "";
    const int64_t version = api_live_version(request);
    AUTO_JSON cJSON *files = version ? api_load_version(request, version) : NULL;
    if (!files)
        return false;
    AUTO_JSON cJSON *description = version_description(request->db, version);
    const cJSON *file = tree_find_file(files, path);
    if (!file || !is_listed(json_get(description, "attachments"), path))
        return refuse(request, REFUSAL_NOT_FOUND, "This problem has no attachment \"%.200s\".", path);
    if (!reply_stored_file(request, row_text(file, "hash"), path_name(path)))
        return false;
    request->reply.type = markdown_image_type(path) ?: request->reply.type;
    request->reply.policy = ATTACHMENT_POLICY;
    return true;
}
