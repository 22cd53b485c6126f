/* Answering a request. */
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>

#include "judge/online/gate.h"
#include "judge/online/http/request.h"

enum {
    LARGE_FILE = 16 << 20 /* bytes: checking its hash takes a while, so only a few are checked at once */
};

static const struct {
    int status;
    const char *code;
} refusals[] = {
    [REFUSAL_BAD_REQUEST] = {400, "bad_request"},
    [REFUSAL_UNAUTHENTICATED] = {401, "unauthenticated"},
    [REFUSAL_CSRF] = {403, "csrf"},
    [REFUSAL_FORBIDDEN] = {403, "forbidden"},
    [REFUSAL_CLOSED] = {403, "closed"},
    [REFUSAL_NOT_FOUND] = {404, "not_found"},
    [REFUSAL_METHOD] = {405, "method_not_allowed"},
    [REFUSAL_CONFLICT] = {409, "conflict"},
    [REFUSAL_TOO_LARGE] = {413, "too_large"},
    [REFUSAL_TOO_MANY] = {429, "too_many"},
    [REFUSAL_QUOTA] = {429, "quota"},
    [REFUSAL_INTERNAL] = {500, "internal"},
    [REFUSAL_BUSY] = {503, "busy"},
    [REFUSAL_DISK_FULL] = {507, "disk_full"},
};

bool refuse_disk_full(struct request *request)
{
    return refuse(
        request, REFUSAL_DISK_FULL,
        "The server's disk is full, so nothing was stored. Tell its operator, and try again later.");
}

bool refuse_lost_job(struct request *request)
{
    return refuse(request, REFUSAL_CONFLICT, "This worker does not hold this job, or its lease has expired.");
}

bool refuse_server_error(struct request *request)
{
    if (errno == ENOSPC || errno == EDQUOT)
        return refuse_disk_full(request);
    request->refusal = REFUSAL_INTERNAL;
    return false;
}

void request_write_refusal(struct request *request)
{
    if (request->reply.file)
        close(request->reply.file);
    strbuf_free(&request->reply.body);
    request->reply = (struct reply){.status = refusals[request->refusal].status};
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON *error = cJSON_AddObjectToObject(json, "error");
    json_add_text(error, "code", refusals[request->refusal].code);
    json_add_text(error, "message",
                  request->refusal == REFUSAL_INTERNAL
                      ? "The server failed. Its log has the cause; tell its operator."
                      : request->error.message);
    json_print(&request->reply.body, json);
}

bool reply_json(struct request *request, cJSON *json)
{
    const bool made = json;
    if (made)
        json_print(&request->reply.body, json);
    cJSON_Delete(json);
    return (made && !request->reply.body.failed) || refuse(request, REFUSAL_INTERNAL, "out of memory");
}

bool reply_created(struct request *request, cJSON *json)
{
    request->reply.status = 201;
    return reply_json(request, json);
}

static cJSON *wrap(const char *key, cJSON *item)
{
    cJSON *json = cJSON_CreateObject();
    if (cJSON_AddItemToObject(json, key, item))
        return json;
    cJSON_Delete(json);
    cJSON_Delete(item);
    return NULL;
}

bool reply_list(struct request *request, const char *key, cJSON *rows)
{
    return reply_json(request, wrap(key, rows));
}

bool reply_page(struct request *request, const char *key, cJSON *rows, int limit)
{
    AUTO_JSON cJSON *more = cJSON_DetachItemFromArray(rows, limit);
    const double next = row_number(more ? cJSON_GetArrayItem(rows, limit - 1) : NULL, "id");
    cJSON *json = wrap(key, rows);
    json_add_rounded(json, "next", next, 0);
    return reply_json(request, json);
}

bool reply_done(struct request *request)
{
    return reply_json(request, wrap("ok", cJSON_CreateTrue()));
}

/* RFC 6266: "filename" is in ASCII, for simple clients, and browsers use "filename*" if it is there. */
void reply_name_file(struct request *request, const char *name)
{
    const size_t length = strlen(name);
    /* The end is kept, for the extension. */
    name += length > NAME_MAX ? length - NAME_MAX : 0;
    while ((*name & 0xC0) == 0x80)
        name++;
    char plain[NAME_MAX + 1] = "";
    for (size_t i = 0; name[i]; i++)
        plain[i] = (char)(g_ascii_isalnum(name[i]) || strchr(".-+@", name[i]) ? name[i] : '_');
    g_autofree char *exact = strcmp(plain, name) != 0 ? g_uri_escape_string(name, NULL, false) : NULL;
    snprintf(request->reply.disposition, sizeof request->reply.disposition, "attachment; filename=\"%s\"%s%s",
             plain, exact ? "; filename*=UTF-8''" : "", exact ?: "");
}

static bool verify_download(const struct blobs *blobs, const char *hash, struct error *error)
{
    static struct gate hashing = GATE_INIT(2);
    struct stat status;
    const bool large = stat(blobs_path(blobs, hash).text, &status) == 0 && status.st_size >= LARGE_FILE;
    if (large)
        gate_enter(&hashing);
    const bool sound = blobs_verify(blobs, hash, error);
    if (large)
        gate_leave(&hashing);
    return sound;
}

bool reply_stored_file(struct request *request, const char *hash, const char *name)
{
    const struct blobs *blobs = &request->server->home.blobs;
    if (!request_leave_store(request) || !verify_download(blobs, hash, &request->error))
        return refuse_server_error(request);
    const int fd = open(blobs_path(blobs, hash).text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return refuse(request, REFUSAL_INTERNAL, "cannot read the stored file %s: %s", hash, strerror(errno));
    request->reply.file = fd;
    request->reply.type = "application/octet-stream";
    reply_name_file(request, name);
    return true;
}
