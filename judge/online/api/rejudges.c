#include <inttypes.h>

#include "judge/online/api/api.h"
#include "judge/online/store/rejudges.h"

enum {
    FEW_SUBMISSIONS = 500 /* their steps take a moment, so the request that starts them waits */
};

static bool run_now(struct request *request)
{
    return rejudge_run(&request->server->rejudges, request->db, request->id, &request->error) ||
           refuse_server_error(request);
}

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
    const struct new_rejudge wanted = {
        request->problem, api_live_version(request), request->caller.id, scope, only, regrade};
    if (!wanted.version)
        return false;
    const struct rejudge_extent extent = rejudge_measure(request->db, &wanted);
    db_begin(request->db);
    request->id = rejudge_add(request->db, &wanted, extent);
    if (!request->id)
        return refuse(request, REFUSAL_CONFLICT, "This problem has no such judged submission%s.",
                      regrade ? "" : " outside a tournament; to change a tournament's grades, hold another");
    const struct event event = request_event(request);
    event_add(request->db, &event, "rejudge.start", "%s %" PRId64 ", under version %" PRId64,
              row_text(request->json, "kind"), request->id, wanted.version);
    if (!db_commit(request->db))
        return false;
    if (extent.count > FEW_SUBMISSIONS)
        rejudge_runner_wake(&request->server->rejudges);
    else if (!run_now(request))
        return false;
    request->reply.status = 201;
    return get_rejudge(request);
}

bool api_check_not_applying(struct request *request)
{
    return !rejudge_is_half_applied(request->db, request->problem) ||
           refuse(request, REFUSAL_CONFLICT,
                  "A regrade or rejudge of this problem is being applied. Wait until it has finished.");
}

static bool begin_applying(struct request *request)
{
    /* Counting its results takes a while. One that is ready never runs again, so this needs no lock. */
    AUTO_JSON cJSON *summary = rejudge_summary(request->db, request->id);
    db_begin(request->db);
    const char *outdated = rejudge_outdated(request->db, request->id);
    if (outdated)
        return refuse(request, REFUSAL_CONFLICT,
                      "%s since this preview was made. Discard it and start again.", outdated);
    if (!api_check_not_applying(request))
        return false;
    if (!row_is(summary, "state", "ready") ||
        !rejudge_begin_applying(request->db, request->id, request->caller.id))
        return refuse(request, REFUSAL_CONFLICT,
                      "This rejudge is still running, or was already applied or discarded.");
    return db_commit(request->db);
}

bool post_rejudge_apply(struct request *request)
{
    bool wait = true;
    if (!request_query_bool(request, "wait", &wait))
        return false;
    const int64_t skipped = rejudge_count_stale(request->db, request->id);
    if (!begin_applying(request))
        return false;
    if (!wait)
        rejudge_runner_wake(&request->server->rejudges);
    else if (!run_now(request))
        return false;
    if (wait && request->server->stopping)
        return refuse(request, REFUSAL_BUSY, "The server is stopping. It finishes applying once it is back.");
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
