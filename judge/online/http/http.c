/*
 * libmicrohttpd calls `serve` for a request's headers, then for each piece of its body,
 * and once more at its end.
 */
#include "judge/online/http/http.h"

#include <microhttpd.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>

#include "judge/online/http/body.h"
#include "judge/pages/page.h"
#include "validator/support/seconds.h"

enum {
    CONNECTION_LIMIT = 4000,
    ADDRESS_LIMIT = 1000, /* connections from one address: a lecture hall may share one */
    CONNECTION_BYTES = 128 << 10,
    STACK_BYTES = 2 << 20,
    DRAIN_LIMIT = 64 << 20,
    STOP_SECONDS = 5,
};

const double http_bucket_seconds[HTTP_BUCKETS] = {0.001, 0.005, 0.02, 0.05, 0.25, 2};

struct exchange {
    struct request request;
    bool refused;
};

static struct client *client_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

/* Gives the connection to the store back. If the store failed, that replaces the handler's answer. */
static bool release_store(struct request *request, bool done)
{
    if (!request->db)
        return done;
    if (done)
        db_commit(request->db);
    const enum db_state state = db_state(request->db);
    db_check(request->db, &request->error);
    db_release(&request->db);
    if (state == DB_FULL)
        return refuse_disk_full(request);
    if (state == DB_BUSY)
        return refuse(request, REFUSAL_BUSY,
                      "The server's database is busy or out of reach. Try again soon.");
    request->refusal = state == DB_FAILED ? REFUSAL_INTERNAL : request->refusal;
    return done && state == DB_SOUND;
}

static bool handle(struct request *request)
{
    struct http *http = &request->server->http;
    const double start = seconds_now();
    if (!body_end(request))
        return false;
    request_rejoin_store(request);
    if (strcmp(request->route->method, "GET") != 0 && !request->route->own_transactions)
        db_begin(request->db);
    const bool done = release_store(request, request->route->handle(request));
    const double seconds = seconds_now() - start;
    size_t bucket = 0;
    while (bucket < HTTP_BUCKETS && seconds > http_bucket_seconds[bucket])
        bucket++;
    if (!request->caller.worker) { /* whose claims wait on purpose */
        http->within[bucket]++;
        http->microseconds += (uint64_t)(seconds * 1e6);
    }
    return done && (!request->reply.body.failed || refuse(request, REFUSAL_INTERNAL, "out of memory"));
}

static void add_headers(struct MHD_Response *response, const struct reply *reply, const char *tag)
{
    const char *const headers[][2] = {
        {MHD_HTTP_HEADER_CONTENT_TYPE, reply->type ?: "application/json"},
        {"Content-Security-Policy", reply->policy ?: PAGE_POLICY},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "no-referrer"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {MHD_HTTP_HEADER_CACHE_CONTROL, tag ? "no-cache" : "no-store"},
        {MHD_HTTP_HEADER_ETAG, tag},
        {MHD_HTTP_HEADER_SET_COOKIE, *reply->cookie ? reply->cookie : NULL},
        {MHD_HTTP_HEADER_CONTENT_DISPOSITION, *reply->disposition ? reply->disposition : NULL},
        {MHD_HTTP_HEADER_LOCATION, reply->location},
        {MHD_HTTP_HEADER_WWW_AUTHENTICATE, reply->status == MHD_HTTP_UNAUTHORIZED ? "Bearer" : NULL},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (headers[i][1])
            MHD_add_response_header(response, headers[i][0], headers[i][1]);
}

/* It takes the reply's body or file. */
static struct MHD_Response *make_response(struct reply *reply, uint64_t *size)
{
    struct stat status = {0};
    if (reply->file)
        fstat(reply->file, &status);
    *size = reply->file ? (uint64_t)status.st_size : reply->body.length;
    struct MHD_Response *response =
        reply->file ? MHD_create_response_from_fd64(*size, reply->file)
                    : MHD_create_response_from_buffer(*size, reply->body.data, MHD_RESPMEM_MUST_FREE);
    if (response && reply->file)
        reply->file = 0;
    else if (response)
        reply->body = (struct strbuf){0};
    return response;
}

static enum MHD_Result answer(struct exchange *exchange)
{
    struct request *request = &exchange->request;
    struct reply *reply = &request->reply;
    struct client *client = client_of(request->connection);
    blob_draft_close(&request->draft);
    client_set_sender(client, 0, 0);
    if (exchange->refused) {
        if (request->refusal >= REFUSAL_INTERNAL && request->route)
            log_line(request->server->spec.log, "%s %s: %s", request->route->method, request->route->path,
                     request->error.message);
        request_write_refusal(request);
    }
    char tag[HASH_LENGTH + 3];
    snprintf(tag, sizeof tag, "\"%s\"", reply->tag.text);
    if (*reply->tag.text && strstr(request_header(request, MHD_HTTP_HEADER_IF_NONE_MATCH) ?: "", tag))
        reply->status = MHD_HTTP_NOT_MODIFIED;
    reply->status = reply->status ?: MHD_HTTP_OK;
    uint64_t size;
    struct MHD_Response *response = make_response(reply, &size);
    if (!response)
        return MHD_NO;
    add_headers(response, reply, *reply->tag.text ? tag : NULL);
    request->server->http.answers[reply->status / 100]++;
    client_set_deadline(client, size);
    const enum MHD_Result queued = MHD_queue_response(request->connection, reply->status, response);
    MHD_destroy_response(response);
    return queued;
}

/*
 * A refusal before the body closes the connection, and a browser that is still sending then shows
 * only a network error. So a body is read and dropped first, unless it is large or the client has
 * asked before sending it.
 */
static bool should_drain(const struct request *request)
{
    return request->length <=
               (request->caller.id || request->caller.worker ? DRAIN_LIMIT : CONNECTION_BYTES) &&
           !request_header(request, MHD_HTTP_HEADER_EXPECT) &&
           !request_header(request, MHD_HTTP_HEADER_TRANSFER_ENCODING);
}

static enum MHD_Result begin(struct exchange *exchange, const char *method, const char *url)
{
    struct request *request = &exchange->request;
    struct client *client = client_of(request->connection);
    client_clear_deadline(client);
    request->length = strtoull(request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH) ?: "0", NULL, 10);
    request_rejoin_store(request);
    exchange->refused =
        !release_store(request, route_authorize(request, request->server->http.routes, method, url) &&
                                    body_check_headers(request, client));
    client_set_deadline(client, 0);
    return exchange->refused && !should_drain(request) ? answer(exchange) : MHD_YES;
}

static enum MHD_Result serve(void *server, struct MHD_Connection *connection, const char *url,
                             const char *method, const char *version, const char *bytes, size_t *length,
                             void **context)
{
    (void)version;
    struct exchange *exchange = *context;
    if (!exchange) {
        /* The state of its hash wants more alignment than malloc gives. */
        if (!(*context = exchange = aligned_alloc(_Alignof(struct exchange), sizeof *exchange)))
            return MHD_NO;
        *exchange = (struct exchange){.request = {.server = server, .connection = connection}};
        return begin(exchange, method, url);
    }
    if (*length) {
        exchange->refused = exchange->refused || !body_add(&exchange->request, bytes, *length);
        if (exchange->refused)
            blob_draft_close(&exchange->request.draft);
        client_received(client_of(connection), *length);
        *length = 0;
        return MHD_YES;
    }
    client_clear_deadline(client_of(connection));
    exchange->refused = exchange->refused || !handle(&exchange->request);
    /* The time that the handler took must not count as the client's silence. */
    const unsigned patience =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_TIMEOUT)->connection_timeout;
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, patience);
    return answer(exchange);
}

static void end_request(void *unused, struct MHD_Connection *connection, void **context,
                        enum MHD_RequestTerminationCode code)
{
    (void)unused, (void)code;
    struct exchange *exchange = TAKE(*context);
    if (!exchange)
        return;
    struct request *request = &exchange->request;
    client_set_sender(client_of(connection), 0, 0);
    client_set_deadline(client_of(connection), 0);
    blob_draft_close(&request->draft);
    if (request->reply.file)
        close(request->reply.file);
    strbuf_free(&request->reply.body);
    strbuf_free(&request->body);
    cJSON_Delete(request->json);
    free(exchange);
}

static void note_connection(void *clients, struct MHD_Connection *connection, void **context,
                            enum MHD_ConnectionNotificationCode code)
{
    if (code == MHD_CONNECTION_NOTIFY_STARTED)
        *context = client_add(
            clients, MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    else
        client_remove(TAKE(*context));
}

bool http_start(struct server *server, int socket, const struct route *routes, struct error *error)
{
    struct http *http = &server->http;
    http->routes = routes;
    http->clients =
        (struct clients){.mutex = PTHREAD_MUTEX_INITIALIZER, .patience = server->spec.patience_seconds};
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, socket, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, CONNECTION_LIMIT, NULL},
        {MHD_OPTION_PER_IP_CONNECTION_LIMIT, server->spec.behind_proxy ? 0 : ADDRESS_LIMIT, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, (intptr_t)server->spec.patience_seconds, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, STACK_BYTES, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)end_request, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)note_connection, &http->clients},
        {MHD_OPTION_END, 0, NULL},
    };
    http->daemon = MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD |
                                        MHD_USE_POLL | MHD_USE_ITC,
                                    0, NULL, NULL, serve, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    return http->daemon || error_errno(error, "cannot start the HTTP server");
}

void http_stop(struct http *http)
{
    if (!http->daemon)
        return;
    AUTO_CLOSE const int socket = MHD_quiesce_daemon(http->daemon);
    const double until = seconds_now() + STOP_SECONDS;
    int working;
    do {
        clients_count(&http->clients, &working);
        poll(NULL, 0, 20); /* also for the last answers to be sent */
    } while (working && seconds_now() < until);
    MHD_stop_daemon(TAKE(http->daemon));
}
