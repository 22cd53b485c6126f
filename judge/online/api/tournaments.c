#include <inttypes.h>

#include "judge/online/api/api.h"
#include "judge/online/entries.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/tournaments.h"
#include "judge/pages/standings.h"
#include "judge/problem/kind.h"
#include "judge/tournament/pairing.h"
#include "validator/support/vec.h"

enum {
    ROUND_ROBIN_LIMIT = 200 /* entrants: 119,400 games */
};

bool get_tournaments(struct request *request)
{
    return reply_list(request, "tournaments",
                      tournaments_list(request->db, request->course, request->role >= ROLE_ASSISTANT));
}

static void write_match_address(struct strbuf *out, const void *context, size_t match)
{
    const struct request *request = context;
    html_add(out, "#/tournaments/%" PRId64 "/matches/%zu", request->id, match + 1);
}

/* The row of the standings that has this entrant, or a number past the last row. */
static uint32_t row_of(const uint32_t *rows, int64_t entrant)
{
    return entrant >= 0 && entrant < ENTRANT_LIMIT ? rows[entrant] : UINT32_MAX;
}

/*
 * A stored match has no round. But the rounds of a Swiss come in order, each has entrants / 2 pairs, and the
 * matches of a pair are together. So the first pair tells how many matches a round has. Returns the rounds.
 */
static uint32_t number_rounds(struct standings_match *matches, size_t count, size_t entrants)
{
    size_t of_pair = 0;
    while (of_pair < count && memcmp(matches[of_pair].row, matches[0].row, sizeof matches->row) == 0)
        of_pair++;
    const size_t of_round = of_pair * (entrants / 2);
    for (size_t i = 0; of_round && i < count; i++)
        matches[i].round = i / of_round + 1;
    return count ? matches[count - 1].round : 0;
}

/* It renders the answer's own JSON, so the HTML holds no login or grade that the caller may not see. */
static bool add_standings_html(struct request *request, cJSON *tournament)
{
    const cJSON *standings = json_get(tournament, "standings"), *played = json_get(tournament, "matches");
    struct standings_view view = {
        .rows = standings, .write_address = write_match_address, .context = request};
    uint32_t rows[ENTRANT_LIMIT], count = 0;
    memset(rows, 0xff, sizeof rows);
    FOREACH_ROW (row, standings) {
        const int64_t entrant = row_int(row, "entrant");
        if (entrant >= 0 && entrant < ENTRANT_LIMIT)
            rows[entrant] = count;
        count++;
        view.grades |= cJSON_IsNumber(json_get(row, "grade"));
    }
    AUTO_VEC VEC(struct standings_match) matches = {0};
    FOREACH_ROW (match, played)
        vec_push(&matches, (struct standings_match){.row = {row_of(rows, row_int(match, "first")),
                                                            row_of(rows, row_int(match, "second"))},
                                                    .points = (float)row_number(match, "points")});
    view.matches = matches.item;
    view.match_count = matches.count;
    if (row_is(tournament, "system", pairing_system_names[PAIRING_SWISS]))
        view.rounds = number_rounds(matches.item, matches.count, count);
    struct strbuf html = {.failed = matches.failed};
    standings_write_html(&html, &view);
    return api_add_html(request, tournament, "standings_html", &html);
}

bool get_tournament(struct request *request)
{
    bool html = false;
    if (!request_query_bool(request, "html", &html))
        return false;
    AUTO_JSON cJSON *tournament =
        tournament_view(request->db, request->id, request->caller.id, request->role >= ROLE_ASSISTANT);
    return (!html || add_standings_html(request, tournament)) && reply_json(request, TAKE(tournament));
}

/* NULL if it has refused the request. */
static cJSON *choose_entries(struct request *request)
{
    AUTO_JSON cJSON *version = version_get(request->db, version_live(request->db, request->problem));
    const struct kind *kind = kind_find(row_text(version, "kind"));
    if (!kind || !kind->has_tournaments) {
        (void)refuse(request, REFUSAL_CONFLICT, "Only a problem of kind %s has tournaments.",
                     kind_names_with_tournaments().text);
        return NULL;
    }
    cJSON *entries = entries_choose(&request->server->home, request->db, request->problem, &request->error);
    if (!entries)
        refuse_server_error(request);
    return entries;
}

bool get_entries(struct request *request)
{
    cJSON *entries = choose_entries(request);
    return entries && reply_list(request, "entries", entries);
}

bool post_tournament(struct request *request)
{
    int system = PAIRING_ROUND_ROBIN;
    if (!request_keys(request, 0, KEYS("system")) ||
        !json_get_choice(request->json, "system", pairing_system_names, &system, &request->error) ||
        !api_check_not_applying(request))
        return false;
    AUTO_JSON cJSON *entries = choose_entries(request);
    if (!entries)
        return false;
    const struct event event = request_event(request);
    const int most = system == PAIRING_SWISS ? ENTRANT_LIMIT : ROUND_ROBIN_LIMIT;
    const int64_t entrants = cJSON_GetArraySize(entries);
    if (entrants < 2 || entrants > most)
        return refuse(
            request, REFUSAL_CONFLICT,
            "A %s tournament needs 2 to %d students with an accepted submission, and there are %" PRId64 ".",
            pairing_system_names[system], most, entrants);
    request->id = tournament_add(request->db, &event, pairing_system_names[system], entries);
    request->reply.status = 201;
    return get_tournament(request);
}

bool post_tournament_publish(struct request *request)
{
    bool grades = false;
    if (!request_keys(request, 0, KEYS("grades")) ||
        !json_get_bool(request->json, "grades", &grades, &request->error) ||
        (grades && !api_check_not_applying(request)))
        return false;
    const struct event event = request_event(request);
    if (!tournament_set_published(request->db, request->id, true))
        return refuse(request, REFUSAL_CONFLICT, "This tournament has not finished.");
    event_add(request->db, &event, "tournament.publish", "tournament %" PRId64 "%s", request->id,
              grades ? ", with grades" : "");
    if (grades &&
        !entries_apply_grades(&request->server->home, request->db, request->id, event, &request->error))
        return refuse_server_error(request);
    return get_tournament(request);
}

bool delete_tournament_publish(struct request *request)
{
    if (!api_check_not_applying(request))
        return false;
    const struct event event = request_event(request);
    if (!tournament_set_published(request->db, request->id, false))
        return refuse(request, REFUSAL_CONFLICT, "This tournament has not finished.");
    event_add(request->db, &event, "tournament.unpublish", "tournament %" PRId64, request->id);
    if (!entries_withdraw_grades(&request->server->home, request->db, request->id, event, &request->error))
        return refuse_server_error(request);
    return get_tournament(request);
}
