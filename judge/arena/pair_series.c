/* A series of games between two opponents, opened a few at a time. */
#include "judge/arena/state.h"

#include <sodium.h>

enum {
    OPEN_GAME_LIMIT = 8, /* of one series */
    WITHDRAWN_LIMIT = 64,
};

struct pair_series *pair_series_add(struct arena *arena, const char *first, const char *second, size_t games)
{
    struct pair_series *series = calloc(1, sizeof *series + (games + 1) / 2 * sizeof *series->match);
    if (!series)
        return NULL;
    snprintf(series->name[0].text, sizeof series->name[0].text, "%s", first);
    snprintf(series->name[1].text, sizeof series->name[1].text, "%s", second);
    series->games = games;
    series->next = arena->series_list;
    return arena->series_list = series;
}

void pair_series_take_game(struct pair_series *series, const struct arena_game *game)
{
    const struct live_game *live = &game->live;
    struct series_match *match = &series->match[game->index / 2];
    const size_t half = game->index % 2;
    series->ended++;
    match->counts[half] = !game->cancelled;
    duel_game_set_result(&match->game[half], live);
    crypto_shorthash((unsigned char *)&match->log_hash[half], (const unsigned char *)strbuf_text(&live->log),
                     live->log.length, (const unsigned char[crypto_shorthash_KEYBYTES]){0});
}

bool pair_series_score(const struct pair_series *series, size_t index, struct match *match)
{
    const struct series_match *played = &series->match[index];
    *match = match_from_games(series->entrant[0], series->entrant[1], played->game);
    for (const struct series_match *earlier = series->match; earlier < played; earlier++)
        match->repeat |= memcmp(earlier->log_hash, played->log_hash, sizeof played->log_hash) == 0;
    return played->counts[0] && played->counts[1];
}

void pair_series_lose_client(struct arena *arena, const struct client *client)
{
    for (struct pair_series *series = arena->series_list; series; series = series->next) {
        const bool plays =
            client_has_agents(client) && (strcmp(series->name[0].text, client->name.text) == 0 ||
                                          strcmp(series->name[1].text, client->name.text) == 0);
        if (!series->in_league && (plays || series->requester == client))
            snprintf(series->end_reason, sizeof series->end_reason, "%s left", client->name.text);
        if (series->requester == client)
            series->requester = NULL;
    }
}

static void report(const struct pair_series *series)
{
    const char *first = series->name[0].text, *second = series->name[1].text;
    size_t matches = 0;
    double total = 0;
    struct match match;
    for (size_t i = 0; i < series->games / 2; i++)
        if (pair_series_score(series, i, &match)) {
            total += match.points;
            matches++;
        }
    if (*series->end_reason && !matches && !(series->games == 1 && series->match[0].counts[0]))
        client_send_line(series->requester, "%% refused %s", series->end_reason);
    else if (series->games == 1)
        client_send_line(series->requester, "%% done one game of %s:%s", first, second);
    else
        client_send_line(series->requester, "%% done %s %g, %s %g, in %zu match%s%s%s", first, total, second,
                         (double)matches - total, matches, matches == 1 ? "" : "es",
                         *series->end_reason ? "; " : "", series->end_reason);
}

/* A client that is far behind gets no new game. Otherwise an opponent could flood it, by opening games and
 * leaving them at once. */
static bool is_behind(const struct arena *arena, const char *name)
{
    struct client *client = client_find(arena, name);
    if (!client || client->withdrawn < WITHDRAWN_LIMIT)
        return false;
    if (arena->now - client->withdrawn_time > arena->spec.reserve_seconds)
        client->withdrawn = 0;
    return client->withdrawn;
}

static bool can_open(const struct arena *arena, const struct pair_series *series)
{
    return !*series->end_reason && !arena->failed && archive_has_room(&arena->archive, &arena->spec, NULL) &&
           series->begun < series->games && series->begun - series->ended < OPEN_GAME_LIMIT &&
           (series->in_league ||
            !(is_behind(arena, series->name[0].text) || is_behind(arena, series->name[1].text)));
}

void pair_series_sweep(struct arena *arena)
{
    for (struct pair_series **link = &arena->series_list; *link;) {
        struct pair_series *series = *link;
        while (can_open(arena, series))
            game_open(arena, series);
        if (series->ended < (*series->end_reason ? series->begun : series->games)) {
            link = &series->next;
            continue;
        }
        *link = series->next;
        if (series->in_league)
            league_take_series(arena, series);
        if (series->requester)
            series->requester->series_count--;
        report(series);
        free(series);
    }
}

void pair_series_free_all(struct arena *arena)
{
    while (arena->series_list) {
        AUTO_FREE const struct pair_series *series = arena->series_list;
        arena->series_list = series->next;
    }
}
