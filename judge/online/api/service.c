/* What is the same for everyone: the pages, the API's description, health and metrics. */
#include <inttypes.h>
#include <string.h>
#include <sys/statvfs.h>

#include "judge/online/api/api.h"
#include "judge/online/clock.h"
#include "judge/online/site/site.h"
#include "judge/online/store/queue.h"
#include "judge/online/store/submissions.h"
#include "validator/support/embed.h"
#include "validator/support/file.h"
#include "validator/support/path.h"

/* Where Debian's libjs-katex puts it. */
#ifndef KATEX_FOLDER
#define KATEX_FOLDER "/usr/share/javascript/katex"
#endif

enum {
    OFFLINE_PAGE_LIMIT = 16 << 20,
    KATEX_FILE_LIMIT = 4 << 20
};

EMBED_FILE(openapi_json, "judge/online/assets/openapi.json");

/* A browser may keep the body, and ask whether it has changed. */
static bool reply_tagged(struct request *request, const char *type)
{
    request->reply.type = type;
    request->reply.tag = hash_of(strbuf_text(&request->reply.body), request->reply.body.length);
    return true;
}

bool get_shell(struct request *request)
{
    site_write_shell(&request->reply.body);
    return reply_tagged(request, "text/html; charset=utf-8");
}

static bool reply_katex(struct request *request, const char *folder, const char *type)
{
    if (!file_read(path_join(folder, request->name).text, KATEX_FILE_LIMIT, &request->reply.body,
                   &request->error))
        return refuse(request, REFUSAL_NOT_FOUND,
                      "There is no asset %s. KaTeX's files come from the package libjs-katex.",
                      request->name);
    return reply_tagged(request, type);
}

bool get_font(struct request *request)
{
    if (strcmp(path_extension(request->name), ".woff2") != 0)
        return refuse(request, REFUSAL_NOT_FOUND, "There is no font %s.", request->name);
    return reply_katex(request, KATEX_FOLDER "/fonts", "font/woff2");
}

/* A download, because its inline scripts must not run as a page of the site. */
static bool reply_offline_page(struct request *request)
{
    const char *path = request->server->spec.offline_page;
    if (!path || !file_read(path, OFFLINE_PAGE_LIMIT, &request->reply.body, &request->error))
        return refuse(request, REFUSAL_NOT_FOUND,
                      "This server has no offline validator. Its operator can build one with \"make web\".");
    reply_name_file(request, request->name);
    return reply_tagged(request, "application/octet-stream");
}

bool get_asset(struct request *request)
{
    if (strcmp(request->name, "tilejudge.html") == 0)
        return reply_offline_page(request);
    if (strcmp(request->name, "katex.min.js") == 0 || strcmp(request->name, "katex.min.css") == 0)
        return reply_katex(request, KATEX_FOLDER,
                           page_asset_type(&(struct page_asset){.name = request->name}));
    const struct page_asset *asset = site_find_asset(request->name);
    if (!asset)
        return refuse(request, REFUSAL_NOT_FOUND, "There is no asset %s.", request->name);
    strbuf_add_text(&request->reply.body, asset->text);
    return reply_tagged(request, page_asset_type(asset));
}

bool get_openapi(struct request *request)
{
    strbuf_add_text(&request->reply.body, openapi_json);
    return reply_tagged(request, NULL);
}

bool get_health(struct request *request)
{
    course_find(request->db, DEFAULT_COURSE);
    return blobs_have_room(&request->server->home.blobs, 0) ? reply_done(request) : refuse_disk_full(request);
}

static void add_heading(struct strbuf *out, const char *name, const char *type, const char *help)
{
    strbuf_printf(out, "# HELP tilejudge_%s %s\n# TYPE tilejudge_%s %s\n", name, help, name, type);
}

static void add_metric(struct strbuf *out, const char *name, const char *type, double value, const char *help)
{
    add_heading(out, name, type, help);
    strbuf_printf(out, "tilejudge_%s %.15g\n", name, value);
}

static void add_http_metrics(struct strbuf *out, struct http *http)
{
    int working;
    add_metric(out, "connections", "gauge", clients_count(&http->clients, &working),
               "Open HTTP connections.");
    add_heading(out, "responses_total", "counter", "HTTP responses, by class of status.");
    for (int digit = 2; digit <= 5; digit++)
        strbuf_printf(out, "tilejudge_responses_total{status=\"%dxx\"} %" PRIu64 "\n", digit,
                      (uint64_t)http->answers[digit]);
    add_heading(out, "request_seconds", "histogram", "Time from the end of a request to its answer.");
    uint64_t count = 0;
    for (size_t i = 0; i < HTTP_BUCKETS; i++)
        strbuf_printf(out, "tilejudge_request_seconds_bucket{le=\"%g\"} %" PRIu64 "\n",
                      http_bucket_seconds[i], count += http->within[i]);
    count += http->within[HTTP_BUCKETS];
    strbuf_printf(out,
                  "tilejudge_request_seconds_bucket{le=\"+Inf\"} %" PRIu64
                  "\ntilejudge_request_seconds_sum %.6f\n"
                  "tilejudge_request_seconds_count %" PRIu64 "\n",
                  count, (double)http->microseconds / 1e6, count);
}

bool get_metrics(struct request *request)
{
    struct strbuf *out = &request->reply.body;
    AUTO_JSON cJSON *queue = queue_counts(request->db);
    AUTO_JSON cJSON *submissions = submissions_counts(request->db);
    const int64_t oldest = row_int(queue, "oldest");
    struct statvfs disk = {0};
    statvfs(request->server->home.blobs.folder, &disk);
    add_metric(out, "jobs_waiting", "gauge", row_number(queue, "waiting"), "Jobs in the queue.");
    add_metric(out, "jobs_running", "gauge", row_number(queue, "running"), "Jobs that a worker holds.");
    add_metric(out, "longest_wait_seconds", "gauge", oldest ? (double)(clock_now() - oldest) / 1000 : 0,
               "Age of the oldest waiting job.");
    add_metric(out, "local_workers", "gauge", request->server->spec.workers, "Workers in this server.");
    add_metric(out, "submissions_total", "counter", (double)row_int(submissions, "total"),
               "Submissions taken.");
    add_metric(out, "judge_errors", "gauge", row_number(submissions, "failed"),
               "Submissions whose verdict is JE.");
    add_metric(out, "disk_free_bytes", "gauge", (double)disk.f_bavail * (double)disk.f_frsize,
               "Free space for stored files.");
    add_http_metrics(out, &request->server->http);
    request->reply.type = "text/plain; version=0.0.4; charset=utf-8";
    return true;
}
