#include <inttypes.h>

#include "judge/online/api/api.h"
#include "judge/online/regrading.h"
#include "judge/online/store/rejudges.h"

bool get_rejudges(struct request *request)
{
    return reply_list(request, "rejudges", rejudges_list(request->db, request->course));
}

bool get_rejudge(struct request *request)
{
    return reply_json(request, rejudge_view(request->db, request->id));
}

bool post_rejudge(struct request *request)
{
    int regrade = 0, scope = REJUDGE_ALL, only = 0;
    if (!request_keys(request, 1, KEYS("kind", "scope", "submission")) ||
        !json_get_choice(request->json, "kind", KEYS("rejudge", "regrade"), &regrade, &request->error) ||
        !json_get_choice(request->json, "scope", rejudge_scope_names, &scope, &request->error) ||
        !json_get_int(request->json, "submission", 1, INT_MAX, &only, &request->error))
        return false;
    const struct new_rejudge wanted = {request->problem, api_live_version(request), request->caller.id, scope,
                                       only};
    if (!wanted.version)
        return false;
    AUTO_JSON cJSON *submissions = NULL;
    request->id =
        regrade ? regrade_add(request->db, &wanted, &submissions) : rejudge_add(request->db, &wanted);
    if (!request->id)
        return refuse(request, REFUSAL_CONFLICT, "This problem has no such judged submission%s.",
                      regrade ? "" : " outside a tournament; to change a tournament's grades, hold another");
    const struct event event = request_event(request);
    event_add(request->db, &event, "rejudge.start", "%s %" PRId64 ", under version %" PRId64,
              row_text(request->json, "kind"), request->id, wanted.version);
    if (regrade && !regrade_run(&request->server->home, request->db, request->id, wanted.version, submissions,
                                &request->error))
        return refuse_server_error(request);
    request->reply.status = 201;
    return db_commit(request->db) && get_rejudge(request);
}

bool post_rejudge_apply(struct request *request)
{
    const struct event event = request_event(request);
    const char *outdated = rejudge_outdated(request->db, request->id);
    if (outdated)
        return refuse(request, REFUSAL_CONFLICT,
                      "%s since this preview was made. Discard it and start again.", outdated);
    const int64_t skipped = rejudge_count_stale(request->db, request->id);
    if (!rejudge_apply(request->db, request->id, &event))
        return refuse(request, REFUSAL_CONFLICT,
                      "This rejudge is still running, or was already applied or discarded.");
    AUTO_JSON cJSON *extended = rejudge_extended(request->db, request->id);
    if (!regrade_applied(&request->server->home, request->db, extended, event, &request->error))
        return refuse_server_error(request);
    if (!db_commit(request->db))
        return false;
    cJSON *view = rejudge_view(request->db, request->id);
    cJSON_ReplaceItemInObjectCaseSensitive(view, "skipped",
                                           view ? cJSON_CreateNumber((double)skipped) : NULL);
    return reply_json(request, view);
}

bool delete_rejudge(struct request *request)
{
    if (!rejudge_discard(request->db, request->id))
        return refuse(request, REFUSAL_CONFLICT, "This rejudge was already applied or discarded.");
    const struct event event = request_event(request);
    event_add(request->db, &event, "rejudge.discard", "number %" PRId64, request->id);
    return reply_done(request);
}
