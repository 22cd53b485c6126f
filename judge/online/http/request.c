/* Reading a request. */
#include "judge/online/http/request.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <string.h>

#include "judge/course/datetime.h"
#include "validator/support/text.h"

const char *request_header(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *request_query(const struct request *request, const char *key)
{
    const char *value = MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, key);
    return value && *value ? value : NULL;
}

bool request_query_int(struct request *request, const char *key, int64_t min, int64_t max, int64_t *value)
{
    const char *text = request_query(request, key);
    if (!text)
        return true;
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return (!errno && !*end && *value >= min && *value <= max) ||
           refuse_input(request, "\"%s\" must be a whole number from %" PRId64 " to %" PRId64, key, min, max);
}

bool request_query_bool(struct request *request, const char *key, bool *value)
{
    const char *text = request_query(request, key);
    if (!text)
        return true;
    *value = strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
    return *value || strcmp(text, "false") == 0 || strcmp(text, "0") == 0 ||
           refuse_input(request, "\"%s\" must be true or false", key);
}

bool request_query_page(struct request *request, int64_t *before, int *limit)
{
    int64_t count = 50;
    *before = INT64_MAX;
    const bool read = request_query_int(request, "before", 1, INT64_MAX, before) &&
                      request_query_int(request, "limit", 1, 500, &count);
    *limit = (int)count;
    return read;
}

bool request_keys(struct request *request, int required, const char *const *keys)
{
    if (!json_check_keys(request->json, keys, &request->error))
        return false;
    for (int i = 0; i < required; i++)
        if (!json_require(request->json, keys[i], &request->error))
            return false;
    return true;
}

bool request_text(struct request *request, const char *key, size_t limit, const char **value)
{
    if (!json_get(request->json, key))
        return true;
    return json_get_string(request->json, key, value, &request->error) &&
           (strlen(*value) <= limit ||
            refuse_input(request, "\"%s\": must be at most %zu bytes", key, limit));
}

bool request_line(struct request *request, const char *key, size_t limit, const char **value)
{
    if (!request_text(request, key, limit, value))
        return false;
    const char *given = row_text(request->json, key) ?: "";
    AUTO_STRBUF struct strbuf clean = {0};
    text_add_line(&clean, given);
    return strcmp(strbuf_text(&clean), given) == 0 ||
           refuse_input(request, "\"%s\": must be one line, with no control codes", key);
}

bool request_flag(struct request *request, const char *key, int *value)
{
    bool flag = false;
    if (!json_get_bool(request->json, key, &flag, &request->error))
        return false;
    *value = json_get(request->json, key) ? flag : *value;
    return true;
}

bool request_time(struct request *request, const char *key, bool deadline, int64_t *value)
{
    const char *text = NULL;
    struct datetime moment;
    if (cJSON_IsNull(json_get(request->json, key)))
        *value = 0;
    else if (!request_line(request, key, 100, &text))
        return false;
    if (!text)
        return true;
    if (!datetime_parse(text, NULL, DATES_UNKNOWN, &moment, &request->error))
        return error_prefix(&request->error, "\"%s\"", key);
    *value = deadline ? moment.last * 1000 + 999 : moment.first * 1000;
    return moment.first > 0 || refuse_input(request, "\"%s\": must be after 1970", key);
}

/*
 * A proxy adds the address that it saw to the end of the last such header. The client wrote what comes
 * before, so that is not trusted.
 */
static enum MHD_Result keep_forwarded(void *last, enum MHD_ValueKind kind, const char *key, const char *value)
{
    (void)kind;
    if (value && strcasecmp(key, "X-Forwarded-For") == 0) {
        const char *comma = strrchr(value, ',');
        value = comma ? comma + 1 : value;
        *(const char **)last = value + strspn(value, " \t");
    }
    return MHD_YES;
}

struct secret request_address(const struct request *request)
{
    const char *forwarded = "";
    if (request->server->spec.behind_proxy)
        MHD_get_connection_values(request->connection, MHD_HEADER_KIND, keep_forwarded, &forwarded);
    const struct sockaddr *peer =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    struct in6_addr six = {0};
    struct in_addr four = {0};
    bool is_six = inet_pton(AF_INET6, forwarded, &six) == 1;
    if (!is_six && inet_pton(AF_INET, forwarded, &four) != 1) {
        is_six = peer->sa_family == AF_INET6;
        if (is_six)
            six = ((const struct sockaddr_in6 *)peer)->sin6_addr;
        else
            four = ((const struct sockaddr_in *)peer)->sin_addr;
    }
    if (!IN6_IS_ADDR_V4MAPPED(&six))
        memset(six.s6_addr + 8, 0, 8);
    struct secret address = {0};
    inet_ntop(is_six ? AF_INET6 : AF_INET, is_six ? (void *)&six : (void *)&four, address.text,
              sizeof address.text);
    return address;
}

struct event request_event(const struct request *request)
{
    return (struct event){request->caller.id, request->course, request->problem, request->user};
}

bool request_leave_store(struct request *request)
{
    if (db_state(request->db) != DB_SOUND)
        return false;
    db_release(&request->db);
    return true;
}

void request_rejoin_store(struct request *request)
{
    request->db = request->db ?: db_acquire(request->server->home.database);
}
