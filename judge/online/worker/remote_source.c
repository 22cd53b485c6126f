#include "judge/online/worker/remote_source.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "judge/online/client/remote.h"
#include "validator/support/seconds.h"

enum {
    STOP_SECONDS = 10,  /* for giving jobs back */
    RENEW_SECONDS = 15, /* of silence, well within the usual lease, before the next server is tried */
    CLAIM_SECONDS = 60,
    STATUS_LOST_JOB = 409,
};

/* One thread's. */
struct connection {
    struct remote remote;
    struct remote_source *own;
    size_t server;
};

struct job_path {
    char text[256];
};

static struct remote_source *own(struct job_source *source)
{
    return (struct remote_source *)source;
}

static struct job_path job_path(struct ticket ticket, const char *rest)
{
    struct job_path path;
    snprintf(path.text, sizeof path.text, "/jobs/%" PRId64 "/%" PRId64 "/%s", ticket.job, ticket.lease, rest);
    return path;
}

static void disconnect(void *connection)
{
    remote_close(&((struct connection *)connection)->remote);
    free(connection);
}

static bool should_give_up(void *context)
{
    const double moment = ((struct remote_source *)context)->give_up_at;
    return moment && seconds_now() > moment;
}

/* `patience` is in seconds, or 0 for the usual. */
static struct connection *connect_thread(struct remote_source *remote, int patience, struct error *error)
{
    struct connection *connection = pthread_getspecific(remote->connection);
    if (!connection) {
        connection = calloc(1, sizeof *connection);
        if (!connection || pthread_setspecific(remote->connection, connection) != 0) {
            free(connection);
            (void)error_no_memory(error);
            return NULL;
        }
    }
    connection->own = remote;
    connection->server = remote->current;
    connection->remote = (struct remote){.url = remote->urls[connection->server],
                                         .token = remote->token,
                                         .give_up = should_give_up,
                                         .context = remote,
                                         .patience = patience,
                                         .curl = connection->remote.curl};
    return connection;
}

/* A refusal that will not change is SOURCE_REFUSED, whether or not it is of the lease. */
static enum source_answer conclude(struct connection *connection, bool done)
{
    struct remote_source *remote = connection->own;
    const long status = connection->remote.status;
    if (done) {
        const bool first = !atomic_exchange(&remote->reached, true);
        if (atomic_exchange(&remote->lost, false) || first)
            log_line(remote->log, "connected to %s", connection->remote.url);
        return SOURCE_DONE;
    }
    if (status / 100 == 4 && status != 408 && status != 429)
        return SOURCE_REFUSED;
    size_t failed = connection->server;
    atomic_compare_exchange_strong(&remote->current, &failed, remote->urls[failed + 1] ? failed + 1 : 0);
    remote->lost = true;
    return SOURCE_TROUBLE;
}

static enum source_answer post(struct connection *connection, struct ticket ticket, const char *action,
                               const cJSON *body, struct error *error)
{
    if (!connection)
        return SOURCE_TROUBLE;
    AUTO_JSON cJSON *answer =
        remote_call(&connection->remote, "POST", job_path(ticket, action).text, body, error);
    return conclude(connection, answer);
}

/* Once the address has worked, an error that is not a tilejudge refusal is a proxy's temporary failure. */
static bool is_rejection(const struct connection *connection)
{
    const long status = connection->remote.status;
    return status == 400 || status == 401 || status == 403 ||
           (!connection->own->reached && status && status < 500 && status != 408 && status != 429);
}

static enum source_answer claim(struct job_source *source, const char *worker, cJSON **order,
                                struct error *error)
{
    struct remote_source *remote = own(source);
    *order = NULL;
    cache_release(remote->cache);
    if (!blobs_have_room(source->blobs, 0)) {
        error_format(error, "the disk of %s is nearly full", source->blobs->folder);
        return SOURCE_TROUBLE;
    }
    struct connection *connection = connect_thread(remote, CLAIM_SECONDS, error);
    if (!connection)
        return SOURCE_TROUBLE;
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    cJSON_AddNumberToObject(body, "format", ORDER_FORMAT);
    json_add_text(body, "worker", worker);
    AUTO_JSON cJSON *answer = remote_call(&connection->remote, "POST", "/jobs/claim", body, error);
    if (!answer && is_rejection(connection)) {
        if (!atomic_exchange(&remote->rejected, true))
            remote->rejection = *error;
        return SOURCE_TROUBLE;
    }
    if (cJSON_IsObject(json_get(answer, "order"))) {
        *order = cJSON_DetachItemFromObjectCaseSensitive(answer, "order");
        cache_hold(remote->cache);
    }
    return conclude(connection, answer);
}

/* A claim in progress may finish, since it may return a job that must be released. */
static void interrupt(struct job_source *source)
{
    own(source)->give_up_at = seconds_now() + STOP_SECONDS;
}

static enum source_answer renew(struct job_source *source, struct ticket ticket, const char *step,
                                double fraction, struct error *error)
{
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    json_add_text(body, "step", step);
    cJSON_AddNumberToObject(body, "fraction", fmin(fmax(fraction, 0), 1));
    return post(connect_thread(own(source), RENEW_SECONDS, error), ticket, "renew", body, error);
}

struct download {
    struct blob_draft draft;
    struct error error;
    bool failed;
};

static bool write_piece(void *context, const void *bytes, size_t length)
{
    struct download *download = context;
    download->failed = !blob_draft_write(&download->draft, bytes, length, &download->error);
    return !download->failed;
}

static void download_close(struct download *download)
{
    blob_draft_close(&download->draft);
}

static bool keep_download(struct cache *cache, struct blob_draft *draft, const char *hash,
                          struct error *error)
{
    if (!blob_draft_finish(&cache->blobs, draft, error))
        return false;
    if (strcmp(draft->hash.text, hash) != 0)
        return error_set(error, "The file %s was damaged on its way: it does not match its hash.", hash);
    cache_count(cache, draft->size);
    return blob_draft_store(&cache->blobs, draft, error);
}

static enum source_answer fetch(struct job_source *source, struct ticket ticket, const char *tree,
                                const char *hash, struct error *error)
{
    if (blobs_touch(source->blobs, hash))
        return SOURCE_DONE;
    struct connection *connection = connect_thread(own(source), 0, error);
    AUTO(download_close) struct download download = {0};
    if (!connection || !blob_draft_open(source->blobs, &download.draft, error))
        return SOURCE_REFUSED;
    char rest[160];
    snprintf(rest, sizeof rest, "files/%.64s?tree=%.64s", hash, tree);
    const bool got =
        remote_get_file(&connection->remote, job_path(ticket, rest).text, write_piece, &download, error);
    if (download.failed) {
        *error = download.error;
        return SOURCE_REFUSED;
    }
    const enum source_answer answer = conclude(connection, got);
    return got && !keep_download(own(source)->cache, &download.draft, hash, error) ? SOURCE_REFUSED : answer;
}

static enum source_answer release(struct job_source *source, struct ticket ticket, struct error *error)
{
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    return post(connect_thread(own(source), 0, error), ticket, "release", body, error);
}

/*
 * A job that met this machine's full disk is not at fault, and the machine takes no other until it has room.
 */
static enum source_answer fail(struct job_source *source, struct ticket ticket, const char *cause,
                               struct error *error)
{
    if (!blobs_have_room(source->blobs, 0))
        return release(source, ticket, error);
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    json_add_text(body, "cause", cause);
    return post(connect_thread(own(source), 0, error), ticket, "fail", body, error);
}

static enum source_answer finish(struct job_source *source, struct ticket ticket, const cJSON *outcome,
                                 struct error *error)
{
    const cJSON *files = json_get(outcome, "files");
    FOREACH_ROW (file, files)
        cache_count(own(source)->cache, row_int(file, "size"));
    struct connection *connection = connect_thread(own(source), 0, error);
    if (!connection)
        return SOURCE_TROUBLE;
    enum source_answer answer = SOURCE_DONE;
    for (const cJSON *file = files ? files->child : NULL; file && answer == SOURCE_DONE; file = file->next) {
        AUTO_JSON cJSON *sent =
            remote_send_file(&connection->remote, job_path(ticket, "files").text,
                             blobs_path(source->blobs, row_text(file, "hash")).text, error);
        answer = conclude(connection, sent);
    }
    if (answer == SOURCE_DONE)
        answer = post(connection, ticket, "finish", outcome, error);
    if (answer != SOURCE_REFUSED || connection->remote.status == STATUS_LOST_JOB)
        return answer;
    struct error cause = *error;
    error_format_prefix(&cause, "The server refused the job's outcome");
    log_line(own(source)->log, "job %" PRId64 " failed: %s", ticket.job, cause.message);
    return fail(source, ticket, cause.message, error);
}

bool remote_source_open(struct remote_source *remote, struct error *error)
{
    remote->source =
        (struct job_source){&remote->cache->blobs, claim, interrupt, renew, fetch, finish, fail, release};
    if (sodium_init() < 0 || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return error_set(error, "libsodium or libcurl cannot start");
    return (errno = pthread_key_create(&remote->connection, disconnect)) == 0 ||
           error_errno(error, "cannot keep a connection for each thread");
}

void remote_source_close(struct remote_source *remote)
{
    pthread_key_delete(remote->connection);
    curl_global_cleanup();
}
