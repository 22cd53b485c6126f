/*
 * A tournament among the connected clients. Pairing, scoring, standings and ratings are those of
 * judge/tournament. This file decides only when each pair plays.
 *
 * A round robin has no rounds to wait for. Any two entrants who have not met and have room play at once, so a
 * slow entrant delays only its own pairs. The pairs of an entrant that has left wait until nothing else is
 * left to play, and `reserve_seconds` have passed since an entrant last left.
 */
#include "judge/arena/state.h"

#include "judge/tournament/ratings.h"
#include "judge/tournament/standings.h"
#include "validator/support/path.h"
#include "validator/support/vec.h"

enum {
    ENTRANT_SERIES_LIMIT = 4, /* at once */
    MATCH_LIMIT = 500000,
};

struct entrant {
    struct name name;
    struct client *client; /* NULL while it is away */
    size_t playing, due;   /* series */
};

struct league {
    struct client *requester;
    enum pairing_system system;
    size_t matches_a_pair, rounds_left, count;
    size_t playing, due; /* series */
    bool changed;        /* a series may now be able to start */
    double last_drop;    /* when an entrant last left */
    bool *meets;         /* [a * count + b], a < b: they have yet to meet */
    VEC(struct match) matches;
    struct entrant entrants[];
};

static void league_free(struct league **league)
{
    if (*league) {
        free((*league)->meets);
        vec_free(&(*league)->matches);
    }
    free(TAKE(*league));
}

static void announce(const struct arena *arena, const char *line)
{
    const struct league *league = arena->league;
    for (size_t i = 0; i < league->count; i++)
        client_send_line(league->entrants[i].client, "%% %s", line);
    if (league->requester && !league->requester->entrant)
        client_send_line(league->requester, "%% %s", line);
    arena_log(arena, "%s", line);
}

static bool can_enter(const struct client *client)
{
    return !client->leaving && *client->name.text && *client->agent[AGENT_PLAYER] &&
           *client->agent[AGENT_ADVERSARY];
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct entrant *)a)->name.text, ((const struct entrant *)b)->name.text);
}

static void enter_clients(struct arena *arena, struct league *league)
{
    for (size_t i = 0; i < arena->client_count; i++)
        if (can_enter(arena->clients[i]))
            league->entrants[league->count++] =
                (struct entrant){arena->clients[i]->name, .client = arena->clients[i]};
    qsort(league->entrants, league->count, sizeof *league->entrants, by_name);
    for (size_t i = 0; i < league->count; i++)
        league->entrants[i].client->entrant = &league->entrants[i];
    for (struct pair_series *series = arena->series_list; series; series = series->next)
        for (int side = 0; side < 2; side++) {
            const struct client *client = client_find(arena, series->name[side].text);
            if (client && client->entrant && series->begun < series->games)
                snprintf(series->end_reason, sizeof series->end_reason, "a tournament began");
        }
}

bool league_start(struct arena *arena, struct client *requester, enum pairing_system system, size_t matches,
                  struct error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < arena->client_count; i++)
        count += can_enter(arena->clients[i]);
    if (arena->league)
        return error_set(error, "a tournament is being played");
    if (count < 2)
        return error_set(error, "a tournament needs two clients that each have a player and an adversary");
    const size_t rounds = system == PAIRING_SWISS ? pairing_swiss_rounds(count) : pairing_all_rounds(count);
    const size_t most = rounds * pairing_pairs(count) * matches;
    if (most > MATCH_LIMIT)
        return error_set(error, "that is over %d matches; ask for fewer a pair, or for swiss", MATCH_LIMIT);
    AUTO(league_free) struct league *league = calloc(1, sizeof *league + count * sizeof *league->entrants);
    if (!league)
        return error_no_memory(error);
    *league =
        (struct league){requester, system, matches, rounds, .meets = calloc(count * count, sizeof(bool))};
    if (!league->meets || !vec_reserve(&league->matches, most))
        return error_no_memory(error);
    enter_clients(arena, league);
    arena->league = TAKE(league);
    char line[128];
    snprintf(line, sizeof line, "tournament %u begins: %s, %zu entrants, %zu match%s a pair",
             ++arena->leagues, pairing_system_names[system], count, matches, matches == 1 ? "" : "es");
    announce(arena, line);
    return true;
}

static void add_pair(struct league *league, struct pair pair)
{
    if (pair.entrant[1] != BYE) {
        league->meets[pair.entrant[0] * league->count + pair.entrant[1]] = true;
        league->entrants[pair.entrant[0]].due++;
        league->entrants[pair.entrant[1]].due++;
        league->due++;
    } else if (league->system == PAIRING_SWISS) {
        for (size_t i = 0; i < league->matches_a_pair; i++)
            vec_push(&league->matches, match_from_bye(pair.entrant[0]));
    }
}

static void pair_round(struct arena *arena, struct league *league)
{
    struct pair pairs[(ARENA_CLIENT_LIMIT + 1) / 2];
    do {
        league->rounds_left--;
        if (league->system == PAIRING_ROUND_ROBIN) {
            pairing_round_robin(league->count, league->rounds_left, pairs);
        } else if (!pairing_swiss(league->count, league->matches.item, league->matches.count, arena->seed,
                                  pairs)) {
            arena_out_of_memory(arena);
            return;
        }
        for (size_t i = 0; i < pairing_pairs(league->count); i++)
            add_pair(league, pairs[i]);
    } while (league->system == PAIRING_ROUND_ROBIN && league->rounds_left);
    league->changed = true;
}

static void start_pair(struct arena *arena, struct league *league, uint32_t first, uint32_t second)
{
    struct pair_series *series =
        pair_series_add(arena, league->entrants[first].name.text, league->entrants[second].name.text,
                        2 * league->matches_a_pair);
    if (!series) {
        arena_out_of_memory(arena);
        return;
    }
    series->in_league = true;
    series->entrant[0] = first;
    series->entrant[1] = second;
    for (int side = 0; side < 2; side++) {
        league->entrants[series->entrant[side]].due--;
        league->entrants[series->entrant[side]].playing++;
    }
    league->meets[first * league->count + second] = false;
    league->due--;
    league->playing++;
    arena->games_to_sweep = true; /* so that the next turn comes at once */
}

static bool has_room(const struct entrant *entrant)
{
    return entrant->due && entrant->playing < ENTRANT_SERIES_LIMIT;
}

static void start_pairs(struct arena *arena, struct league *league, bool absent_too)
{
    uint32_t ready[ARENA_CLIENT_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < league->count; i++)
        if (has_room(&league->entrants[i]) && (absent_too || league->entrants[i].client))
            ready[count++] = i;
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count && has_room(&league->entrants[ready[i]]); j++)
            if (league->meets[ready[i] * league->count + ready[j]] && has_room(&league->entrants[ready[j]]))
                start_pair(arena, league, ready[i], ready[j]);
}

void league_sweep(struct arena *arena)
{
    struct league *league = arena->league;
    if (!league)
        return;
    if (!league->playing && !league->due && !league->rounds_left) {
        league_end(arena);
        return;
    }
    if (!league->playing && !league->due)
        pair_round(arena, league);
    if (league->changed)
        start_pairs(arena, league, false);
    league->changed = false;
    if (!league->playing && arena->now - league->last_drop > arena->spec.reserve_seconds)
        start_pairs(arena, league, true);
}

void league_take_series(struct arena *arena, const struct pair_series *series)
{
    struct league *league = arena->league;
    struct match match;
    for (size_t i = 0; i < series->games / 2; i++)
        if (pair_series_score(series, i, &match))
            vec_push(&league->matches, match);
    league->entrants[series->entrant[0]].playing--;
    league->entrants[series->entrant[1]].playing--;
    league->playing--;
    league->changed = true;
}

void league_find_client(struct arena *arena, struct client *client)
{
    struct league *league = arena->league;
    if (!league || !can_enter(client))
        return;
    client->entrant = bsearch(&(struct entrant){.name = client->name}, league->entrants, league->count,
                              sizeof *league->entrants, by_name);
    if (client->entrant)
        client->entrant->client = client;
    league->changed = true;
}

void league_lose_client(struct arena *arena, struct client *client)
{
    if (client->entrant) {
        TAKE(client->entrant)->client = NULL;
        arena->league->last_drop = arena->now;
    }
    if (arena->league && arena->league->requester == client)
        arena->league->requester = NULL;
}

static void add_row(const struct arena *arena, const struct standing *row, const struct rating *rating,
                    cJSON *json)
{
    const char *name = arena->league->entrants[row->entrant].name.text;
    char line[192];
    snprintf(line, sizeof line, "%4u %7.1f %5u %6u %5u %9u %5.0f  %4.0f to %-4.0f  %s", row->rank,
             row->points, row->wins, row->draws, row->losses, row->forfeits, rating->elo,
             rating->interval.low, rating->interval.high, name);
    announce(arena, line);
    json_add_text(json, "name", name);
    const struct {
        const char *key;
        double value;
    } numbers[] = {
        {"rank", row->rank},   {"points", row->points},           {"wins", row->wins},
        {"draws", row->draws}, {"losses", row->losses},           {"forfeits", row->forfeits},
        {"elo", rating->elo},  {"elo_low", rating->interval.low}, {"elo_high", rating->interval.high},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        json_add_rounded(json, numbers[i].key, numbers[i].value, 1);
}

static bool publish(struct arena *arena, bool complete, struct error *error)
{
    const struct league *league = arena->league;
    AUTO_FREE struct standing *rows = calloc(league->count, sizeof *rows);
    AUTO_FREE struct rating *ratings = calloc(league->count, sizeof *ratings);
    if (!rows || !ratings ||
        !ratings_compute(league->count, league->matches.item, league->matches.count, ratings))
        return error_no_memory(error);
    standings_compute(league->count, league->matches.item, league->matches.count, rows);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", ARENA_FORMAT);
    json_add_text(json, "system", pairing_system_names[league->system]);
    cJSON_AddNumberToObject(json, "matches", (double)league->matches_a_pair);
    cJSON_AddBoolToObject(json, "complete", complete);
    cJSON *list = cJSON_AddArrayToObject(json, "standings");
    announce(arena, "Rank  Points   Won  Drawn  Lost  Forfeits   Elo  95% interval  Name");
    for (size_t i = 0; i < league->count; i++)
        add_row(arena, &rows[i], &ratings[rows[i].entrant], json_append_object(list));
    return archive_add_json(&arena->archive, path_printf("tournament-%u.json", arena->leagues).text, json,
                            error);
}

void league_end(struct arena *arena)
{
    struct league *league = arena->league;
    if (!league)
        return;
    const bool complete = !league->playing && !league->due && !league->rounds_left;
    for (const struct pair_series *series = arena->series_list; series; series = series->next)
        if (series->in_league)
            league_take_series(arena, series);
    struct error error;
    const bool published = publish(arena, complete, &error);
    char line[64];
    snprintf(line, sizeof line, "tournament %u %s", arena->leagues, complete ? "is over" : "was cut short");
    announce(arena, line);
    if (!published)
        arena_fail(arena, &error);
    else if (complete)
        client_send_line(league->requester, "%% done tournament %u", arena->leagues);
    for (size_t i = 0; i < league->count; i++)
        if (league->entrants[i].client)
            league->entrants[i].client->entrant = NULL;
    league_free(&arena->league);
}
