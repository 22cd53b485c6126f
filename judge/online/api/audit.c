/* Writing and reading the audit log. */
#include <ctype.h>
#include <string.h>

#include "judge/online/api/api.h"

void api_record(struct request *request, const char *action, const char *detail)
{
    const struct event event = request_event(request);
    event_add(request->db, &event, action, "%s", detail);
}

/* "daily_quota" is "Daily quota", and "due_at" is "Due at". */
static void write_key(struct strbuf *out, const char *key)
{
    for (const char *at = key; *at; at++)
        strbuf_add_char(out, (char)(at == key ? toupper((unsigned char)*at) : *at == '_' ? ' ' : *at));
}

static void write_value(struct strbuf *out, const cJSON *value)
{
    const char *text = cJSON_GetStringValue(value);
    if (cJSON_IsNumber(value))
        strbuf_printf(out, "%.10g", value->valuedouble);
    else if (cJSON_IsBool(value))
        strbuf_add_text(out, cJSON_IsTrue(value) ? "yes" : "no");
    else
        strbuf_add_text(out, text && *text ? text : "none");
}

void api_record_changes(struct request *request, const char *action, const cJSON *before, const cJSON *after)
{
    AUTO_STRBUF struct strbuf detail = {0};
    FOREACH_ROW (given, request->json) {
        const cJSON *old = json_get(before, given->string), *new = json_get(after, given->string);
        if (!new || cJSON_Compare(old, new, true))
            continue;
        strbuf_add_text(&detail, detail.length ? "\n" : "");
        write_key(&detail, given->string);
        strbuf_add_text(&detail, ": ");
        write_value(&detail, old);
        strbuf_add_text(&detail, " → ");
        write_value(&detail, new);
    }
    if (detail.failed)
        db_fail(request->db, DB_FAILED, "out of memory");
    else if (detail.length)
        api_record(request, action, detail.data);
}

bool get_audit(struct request *request)
{
    int64_t before;
    int limit;
    return request_query_page(request, &before, &limit) &&
           reply_page(request, "events", events_list(request->db, request->course, before, limit + 1), limit);
}
