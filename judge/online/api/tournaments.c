#include <inttypes.h>

#include "judge/online/api/api.h"
#include "judge/online/regrading.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/tournaments.h"
#include "judge/problem/kind.h"
#include "judge/tournament/pairing.h"

enum {
    ROUND_ROBIN_LIMIT = 200 /* entrants: 119,400 games */
};

bool get_tournaments(struct request *request)
{
    return reply_list(request, "tournaments",
                      tournaments_list(request->db, request->course, request->role >= ROLE_ASSISTANT));
}

bool get_tournament(struct request *request)
{
    return reply_json(request, tournament_view(request->db, request->id, request->caller.id,
                                               request->role >= ROLE_ASSISTANT));
}

bool post_tournament(struct request *request)
{
    int system = PAIRING_ROUND_ROBIN;
    if (!request_keys(request, 0, KEYS("system")) ||
        !json_get_choice(request->json, "system", pairing_system_names, &system, &request->error))
        return false;
    AUTO_JSON cJSON *version = version_get(request->db, version_live(request->db, request->problem));
    const struct kind *kind = kind_find(row_text(version, "kind"));
    if (!kind || !kind->has_tournaments)
        return refuse(request, REFUSAL_CONFLICT, "Only a problem of kind %s has tournaments.",
                      kind_names_with_tournaments().text);
    const struct event event = request_event(request);
    const int most = system == PAIRING_SWISS ? ENTRANT_LIMIT : ROUND_ROBIN_LIMIT;
    int64_t entrants;
    request->id = tournament_add(request->db, &event, pairing_system_names[system], &entrants);
    if (entrants < 2 || entrants > most)
        return refuse(
            request, REFUSAL_CONFLICT,
            "A %s tournament needs 2 to %d students with an accepted submission, and there are %" PRId64 ".",
            pairing_system_names[system], most, entrants);
    request->reply.status = 201;
    return get_tournament(request);
}

bool post_tournament_publish(struct request *request)
{
    bool grades = false;
    if (!request_keys(request, 0, KEYS("grades")) ||
        !json_get_bool(request->json, "grades", &grades, &request->error))
        return false;
    const struct event event = request_event(request);
    if (!tournament_publish(request->db, request->id, grades, &event))
        return refuse(request, REFUSAL_CONFLICT, "This tournament has not been played to its end.");
    AUTO_JSON cJSON *entrants = grades ? tournament_entrants(request->db, request->id) : NULL;
    if (!regrade_applied(&request->server->home, request->db, entrants, event, &request->error))
        return refuse_trouble(request);
    return get_tournament(request);
}
