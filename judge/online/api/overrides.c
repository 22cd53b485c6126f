/* Staff change how a student's submissions are built and run, without changing their files. */
#include "judge/build/overrides.h"

#include "judge/online/api/api.h"
#include "judge/online/store/overrides.h"

bool get_overrides(struct request *request)
{
    return reply_list(request, "overrides", overrides_list(request->db, request->problem));
}

static void write_settings(struct strbuf *out, const cJSON *settings)
{
    if (settings)
        json_print(out, settings);
    else
        strbuf_add_text(out, "none");
}

static bool set_overrides(struct request *request, const cJSON *settings)
{
    AUTO_JSON cJSON *earlier = overrides_get(request->db, request->problem, request->user);
    if (earlier == settings || cJSON_Compare(earlier, settings, true))
        return reply_done(request);
    AUTO_STRBUF struct strbuf change = {0};
    write_settings(&change, earlier);
    strbuf_add_text(&change, " → ");
    write_settings(&change, settings);
    api_record(request, settings ? "overrides.set" : "overrides.remove", strbuf_text(&change));
    overrides_set(request->db, request->problem, request->user, settings);
    return reply_done(request);
}

bool put_overrides(struct request *request)
{
    AUTO_LANGUAGES struct languages *languages =
        languages_load(request->server->spec.languages, &request->error);
    if (!languages)
        return refuse_server_error(request);
    return overrides_check(request->json, languages, &request->error) &&
           set_overrides(request, request->json->child ? request->json : NULL);
}

bool delete_overrides(struct request *request)
{
    return set_overrides(request, NULL);
}
