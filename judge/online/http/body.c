#include "judge/online/http/body.h"

#include <microhttpd.h>
#include <string.h>

#include "judge/online/store/uploads.h"
#include "validator/support/csv.h"
#include "validator/support/format.h"

enum {
    SMALL_LIMIT = 64 << 10,
    LIST_LIMIT = 4 << 20,
    OUTCOME_LIMIT = 64 << 20,
    LOG_LIMIT = 256 << 20,
    LARGE_BODIES = 8, /* of one user at once */
};

static uint64_t limit_of(const struct request *request)
{
    static const uint64_t limits[] = {
        [BODY_NONE] = SMALL_LIMIT,   [BODY_JSON] = SMALL_LIMIT, [BODY_LIST] = LIST_LIMIT,
        [BODY_CSV] = CSV_BYTE_LIMIT, [BODY_LOG] = LOG_LIMIT,    [BODY_OUTCOME] = OUTCOME_LIMIT,
    };
    return request->route->body == BODY_FILE ? request->server->spec.upload_bytes
                                             : limits[request->route->body];
}

static bool is_json(const struct request *request)
{
    return request->route->body >= BODY_JSON && request->route->body <= BODY_OUTCOME;
}

static bool is_streamed(const struct request *request)
{
    return request->route->body >= BODY_LOG;
}

/* No form on another site can send this type, which is what guards the login. */
static bool check_type(struct request *request)
{
    static const char json[] = "application/json";
    const char *type = request_header(request, MHD_HTTP_HEADER_CONTENT_TYPE) ?: "";
    return (strncasecmp(type, json, strlen(json)) == 0 && strchr("; ", type[strlen(json)])) ||
           refuse_input(request, "Send a JSON object, with Content-Type: %s.", json);
}

static bool check_storage(struct request *request, uint64_t on_the_way)
{
    const uint64_t used = uploads_total(request->db, request->caller.id) + on_the_way;
    const uint64_t most = request->server->spec.storage_bytes;
    return request->caller.admin || used + request->length <= most ||
           refuse(request, REFUSAL_QUOTA,
                  "Your uploads take %s, and this one would exceed the limit of %s for one user.",
                  format_size((double)used).text, format_size((double)most).text);
}

bool body_check_headers(struct request *request, struct client *client)
{
    const struct blobs *blobs = &request->server->home.blobs;
    if (request_header(request, MHD_HTTP_HEADER_TRANSFER_ENCODING))
        return refuse_input(request, "Send the body with a Content-Length, not in chunks.");
    if (request->length > limit_of(request))
        return refuse(request, REFUSAL_TOO_LARGE, "This is %s, and the limit is %s.",
                      format_size((double)request->length).text, format_size((double)limit_of(request)).text);
    if (is_json(request) && !check_type(request))
        return false;
    struct in_flight others = {0};
    if (request->length > SMALL_LIMIT)
        others = client_set_sender(client, request->caller.id ?: -request->caller.worker, request->length);
    /* A whole cluster may share one worker's token. */
    if (!request->caller.worker && others.own_count >= LARGE_BODIES)
        return refuse(request, REFUSAL_TOO_MANY, "You are sending %d files already. Wait for one to end.",
                      LARGE_BODIES);
    if (!is_streamed(request))
        return true;
    if (request->route->body == BODY_FILE && !request->caller.worker &&
        !check_storage(request, others.own_bytes))
        return false;
    /* Jobs may use half of the reserve. */
    const uint64_t allowed = request->caller.worker ? blobs->reserve / 2 : 0;
    if (!blobs_have_room(blobs, (int64_t)(request->length + others.all_bytes) - (int64_t)allowed))
        return refuse_disk_full(request);
    return blob_draft_open(blobs, &request->draft, &request->error) || refuse_server_error(request);
}

bool body_add(struct request *request, const char *bytes, size_t length)
{
    if (is_streamed(request))
        return blob_draft_write(&request->draft, bytes, length, &request->error) ||
               refuse_server_error(request);
    strbuf_add(&request->body, bytes, length);
    return !request->body.failed || refuse(request, REFUSAL_INTERNAL, "out of memory");
}

bool body_end(struct request *request)
{
    if (!is_json(request))
        return true;
    request->json = json_parse(strbuf_text(&request->body), request->body.length, &request->error);
    return request->json || error_prefix(&request->error, "the request's body");
}
