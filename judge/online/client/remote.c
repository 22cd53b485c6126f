#include "judge/online/client/remote.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <string.h>
#include <sys/stat.h>

enum {
    ANSWER_LIMIT = 64 << 20,
    CONNECT_SECONDS = 15,
    SILENCE_SECONDS = 120,
};

void remote_close(struct remote *remote)
{
    curl_easy_cleanup(TAKE(remote->curl));
}

bool remote_may_recover(const struct remote *remote)
{
    return !remote->status || (remote->status >= 502 && remote->status <= 504);
}

static bool is_loopback(const char *url)
{
    CURLU *parts = curl_url();
    char *host = NULL;
    struct in_addr address;
    const bool loopback = parts && !curl_url_set(parts, CURLUPART_URL, url, 0) &&
                          !curl_url_get(parts, CURLUPART_HOST, &host, 0) &&
                          (strcmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0 ||
                           (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == 127));
    curl_free(host);
    curl_url_cleanup(parts);
    return loopback;
}

bool remote_check_url(const char *url, bool *exposed, struct error *error)
{
    const bool plain = strncasecmp(url, "http://", 7) == 0;
    *exposed = plain && !is_loopback(url);
    return ((plain || strncasecmp(url, "https://", 8) == 0) && !strpbrk(url, "#? ")) ||
           error_set(error, "\"%s\" is not a server's address, such as https://judge.example.edu", url);
}

/* Where an answer goes: a file's to its writer, and any other, or a refusal, to `text`. */
struct receiver {
    CURL *curl;
    struct strbuf *text;
    remote_writer *write;
    void *context;
};

static size_t keep_answer(char *bytes, size_t size, size_t count, void *context)
{
    const struct receiver *receiver = context;
    long status = 0;
    curl_easy_getinfo(receiver->curl, CURLINFO_RESPONSE_CODE, &status);
    if (receiver->write && status == 200)
        return receiver->write(receiver->context, bytes, size * count) ? size * count : 0;
    struct strbuf *text = receiver->text;
    strbuf_add(text, bytes, size * count);
    return text->failed || text->length > ANSWER_LIMIT ? 0 : size * count;
}

static int tell_progress(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                         curl_off_t sent)
{
    (void)to_get, (void)got;
    const struct remote *remote = context;
    if (remote->progress && to_send)
        remote->progress(remote->context, sent);
    return remote->give_up && remote->give_up(remote->context);
}

static CURL *begin(struct remote *remote, struct error *error)
{
    remote->status = 0;
    if (remote->curl)
        curl_easy_reset(remote->curl);
    else if (!(remote->curl = curl_easy_init()))
        error_format(error, "libcurl cannot start");
    return remote->curl;
}

static cJSON *read_answer(const struct remote *remote, const struct strbuf *text, struct error *error)
{
    AUTO_JSON cJSON *json = json_parse(strbuf_text(text), text->length, error);
    const char *message = row_text(json_get(json, "error"), "message");
    if (remote->status / 100 == 2 && cJSON_IsObject(json))
        return TAKE(json);
    if (message)
        error_format(error, "%s", message);
    else
        error_format(
            error,
            "%s answered with HTTP status %ld, and does not seem to be a tilejudge server; check the address",
            remote->url, remote->status);
    return NULL;
}

/* No redirect is followed, so the token goes only where it was meant to. */
static cJSON *perform(struct remote *remote, const char *path, const char *type, struct receiver receiver,
                      struct error *error)
{
    CURL *curl = remote->curl;
    AUTO_STRBUF struct strbuf url = {0};
    AUTO_STRBUF struct strbuf answer = {0};
    size_t length = strlen(remote->url);
    while (length && remote->url[length - 1] == '/')
        length--;
    strbuf_printf(&url, "%.*s/api/v1%s", (int)length, remote->url, path);
    if (remote->token && strpbrk(remote->token, "\r\n")) {
        remote->status = 401;
        error_format(error, "the token has a line break in it");
        return NULL;
    }
    struct curl_slist *headers = curl_slist_append(NULL, type);
    char cause[CURL_ERROR_SIZE] = "";
    curl_easy_setopt(curl, CURLOPT_URL, strbuf_text(&url));
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
#else
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
    if (is_loopback(remote->url))
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    if (getenv("SSL_CERT_FILE"))
        curl_easy_setopt(curl, CURLOPT_CAINFO, getenv("SSL_CERT_FILE"));
    if (remote->token) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, remote->token);
    }
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)(remote->patience ?: SILENCE_SECONDS));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, keep_answer);
    receiver.curl = curl;
    receiver.text = &answer;
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &receiver);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, tell_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, remote);
    if (remote->give_up)
        curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    const CURLcode code = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, NULL);
    curl_slist_free_all(headers);
    if (code != CURLE_OK) {
        error_format(error, "no answer from %s: %s", remote->url, *cause ? cause : curl_easy_strerror(code));
        return NULL;
    }
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &remote->status);
    return receiver.write && remote->status == 200 ? cJSON_CreateObject()
                                                   : read_answer(remote, &answer, error);
}

cJSON *remote_call(struct remote *remote, const char *method, const char *path, const cJSON *body,
                   struct error *error)
{
    CURL *curl = begin(remote, error);
    if (!curl)
        return NULL;
    AUTO_STRBUF struct strbuf text = {0};
    if (body) {
        json_print(&text, body);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, strbuf_text(&text));
    }
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    return perform(remote, path, "Content-Type: application/json", (struct receiver){0}, error);
}

cJSON *remote_send_file(struct remote *remote, const char *path, const char *file, struct error *error)
{
    CURL *curl = begin(remote, error);
    AUTO_FCLOSE FILE *stream = curl ? fopen(file, "re") : NULL;
    struct stat status;
    if (!stream || fstat(fileno(stream), &status) != 0) {
        remote->status = 400;
        if (curl)
            error_format_errno(error, "%s", file);
        return NULL;
    }
    curl_easy_setopt(curl, CURLOPT_POST, 1L);
    curl_easy_setopt(curl, CURLOPT_READDATA, stream);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)status.st_size);
    curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, 1L << 20);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, (long)!remote->progress);
    return perform(remote, path, "Content-Type: application/octet-stream", (struct receiver){0}, error);
}

bool remote_get_file(struct remote *remote, const char *path, remote_writer *write, void *context,
                     struct error *error)
{
    const struct receiver receiver = {.write = write, .context = context};
    AUTO_JSON cJSON *done = begin(remote, error)
                                ? perform(remote, path, "Accept: application/octet-stream", receiver, error)
                                : NULL;
    return done;
}
