/* A problem's final runs: see store/final_runs.h. */
#include "judge/online/store/final_runs.h"

#include "judge/online/api/api.h"

bool get_final_run(struct request *request)
{
    return reply_json(request, final_runs_view(request->db, request->problem));
}

bool post_final_run(struct request *request)
{
    AUTO_JSON cJSON *view = final_runs_view(request->db, request->problem);
    if (!row_flag(view, "enabled"))
        return refuse(request, REFUSAL_CONFLICT,
                      "This problem has no final run. Turn it on in its settings.");
    const struct event event = request_event(request);
    final_runs_ask(request->db, &event);
    return get_final_run(request);
}

bool post_final_run_release(struct request *request)
{
    AUTO_JSON cJSON *view = final_runs_view(request->db, request->problem);
    if (row_text(view, "cannot_release"))
        return refuse(request, REFUSAL_CONFLICT, "%s", row_text(view, "cannot_release"));
    const struct event event = request_event(request);
    final_runs_release(request->db, &event);
    return get_final_run(request);
}
