/* A run of games between two, opened a few at a time. */
#include "judge/arena/state.h"

#include <sodium.h>

enum {
    OPEN_GAME_LIMIT = 8, /* of one bout */
    WITHDRAWN_LIMIT = 64,
};

struct bout *bout_add(struct arena *arena, const char *first, const char *second, size_t games)
{
    struct bout *bout = calloc(1, sizeof *bout + games * sizeof *bout->result);
    if (!bout)
        return NULL;
    snprintf(bout->name[0].text, sizeof bout->name[0].text, "%s", first);
    snprintf(bout->name[1].text, sizeof bout->name[1].text, "%s", second);
    bout->games = games;
    bout->next = arena->bouts;
    return arena->bouts = bout;
}

void bout_take_game(struct bout *bout, const struct arena_game *game)
{
    const struct live_game *live = &game->live;
    struct bout_game *result = &bout->result[game->index];
    bout->ended++;
    result->counts = !game->called_off;
    result->game = (struct duel_game){.outcome = live_game_outcome(live),
                                      .verdict = live->forfeiter ? live->verdict : VERDICT_AC,
                                      .forfeiter = live->forfeiter == live->setup.player ? AGENT_PLAYER
                                                                                         : AGENT_ADVERSARY};
    crypto_shorthash((unsigned char *)&result->fingerprint, (const unsigned char *)strbuf_text(&live->log),
                     live->log.length, (const unsigned char[crypto_shorthash_KEYBYTES]){0});
}

bool bout_points(const struct bout *bout, size_t match, double *points)
{
    const struct bout_game *games = &bout->result[2 * match];
    *points = duel_points(&games[0].game, &games[1].game);
    return games[0].counts && games[1].counts;
}

void bouts_lose_client(struct arena *arena, const struct client *client)
{
    for (struct bout *bout = arena->bouts; bout; bout = bout->next) {
        const bool plays = client_has_agents(client) && (strcmp(bout->name[0].text, client->name.text) == 0 ||
                                                         strcmp(bout->name[1].text, client->name.text) == 0);
        if (!bout->in_league && (plays || bout->asker == client))
            snprintf(bout->cut, sizeof bout->cut, "%s left", client->name.text);
        if (bout->asker == client)
            bout->asker = NULL;
    }
}

static void report(const struct bout *bout)
{
    const char *first = bout->name[0].text, *second = bout->name[1].text;
    size_t matches = 0;
    double total = 0, points;
    for (size_t match = 0; match < bout->games / 2; match++)
        if (bout_points(bout, match, &points)) {
            total += points;
            matches++;
        }
    if (*bout->cut && !matches && !(bout->games == 1 && bout->result->counts))
        client_say(bout->asker, "%% refused %s", bout->cut);
    else if (bout->games == 1)
        client_say(bout->asker, "%% done one game of %s:%s", first, second);
    else
        client_say(bout->asker, "%% done %s %g, %s %g, in %zu match%s%s%s", first, total, second,
                   (double)matches - total, matches, matches == 1 ? "" : "es", *bout->cut ? "; " : "",
                   bout->cut);
}

/* Otherwise games that an opponent opens and drops at once could bury a client's real questions. */
static bool is_behind(const struct arena *arena, const char *name)
{
    struct client *client = client_find(arena, name);
    if (!client || client->withdrawn < WITHDRAWN_LIMIT)
        return false;
    if (arena->now - client->withdrawn_time > arena->spec.reserve_seconds)
        client->withdrawn = 0;
    return client->withdrawn;
}

static bool can_open(const struct arena *arena, const struct bout *bout)
{
    return !*bout->cut && !arena->failed && archive_has_room(&arena->archive, &arena->spec, NULL) &&
           bout->begun < bout->games && bout->begun - bout->ended < OPEN_GAME_LIMIT &&
           (bout->in_league ||
            !(is_behind(arena, bout->name[0].text) || is_behind(arena, bout->name[1].text)));
}

void bouts_sweep(struct arena *arena)
{
    for (struct bout **link = &arena->bouts; *link;) {
        struct bout *bout = *link;
        while (can_open(arena, bout))
            game_open(arena, bout);
        if (bout->ended < (*bout->cut ? bout->begun : bout->games)) {
            link = &bout->next;
            continue;
        }
        *link = bout->next;
        if (bout->in_league)
            league_take_bout(arena, bout);
        if (bout->asker)
            bout->asker->bouts--;
        report(bout);
        free(bout);
    }
}

void bouts_free(struct arena *arena)
{
    while (arena->bouts) {
        AUTO_FREE const struct bout *bout = arena->bouts;
        arena->bouts = bout->next;
    }
}
