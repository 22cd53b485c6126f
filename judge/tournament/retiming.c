/*
 * Settles a speed that a busy machine left in doubt. The batch is played again, and only its times are taken:
 * the games stand, since later rounds were paired by them.
 */
#include <math.h>

#include "judge/tournament/state.h"
#include "validator/support/file.h"

/* Of one entrant in one batch. On a quiet machine it would have needed from `least` to `most` seconds. */
struct time_bounds {
    double moves, least, most;
};

static struct time_bounds bounds_of(const struct duel_game *games, size_t count, uint32_t entry)
{
    struct time_bounds bounds = {0};
    for (const struct duel_game *game = games; game < games + count; game++)
        for (int role = 0; role < DUEL_ROLES; role++)
            if (game->entrant[role] == entry) {
                bounds.moves += duel_moves(game, role);
                bounds.most += game->cpu_seconds[role];
                bounds.least += game->cpu_seconds[role] / fmax(game->slowdown[role], 1);
            }
    return bounds;
}

/* Both bounds hold. A second play that was much shorter says little, because its start-up weighs more. */
static struct time_bounds narrow(struct time_bounds first, struct time_bounds second)
{
    if (!second.moves || 2 * second.moves < first.moves)
        return first;
    const double scale = first.moves / second.moves;
    first.most = fmin(first.most, second.most * scale);
    first.least = fmin(first.most, fmax(first.least, second.least * scale));
    return first;
}

static struct duel_game *games_of(const struct tournament *tournament, const struct match_batch *batch)
{
    return &tournament->games[2 * (batch->first_match - 1)];
}

static struct path note_path(const struct tournament *tournament, const struct match_batch *batch)
{
    return tournament_path(tournament, "state/tables/%u.retime", batch->number);
}

bool retiming_ask(struct tournament *tournament, size_t entry, struct error *error)
{
    FOREACH_ELEMENT (listed, &tournament->batches) {
        const struct match_batch *batch = &listed->batch;
        const struct time_bounds bounds =
            bounds_of(games_of(tournament, batch), match_batch_games(batch), entry);
        if (bounds.least < bounds.most && !file_replace(note_path(tournament, batch).text, "", 0, error))
            return false;
    }
    tournament->in_doubt = true;
    return true;
}

bool retiming_is_asked(const struct tournament *tournament, const struct match_batch *batch)
{
    return access(note_path(tournament, batch).text, F_OK) == 0;
}

/* In the game and in its JSON alike, so that a tournament that is opened again gives the same grades. */
static void set_time(struct duel_game *game, const cJSON *json, int role, double seconds, double slowdown)
{
    cJSON *used = cJSON_GetObjectItemCaseSensitive(json, duel_role_names[role]);
    game->cpu_seconds[role] = seconds;
    game->slowdown[role] = slowdown;
    cJSON_DeleteItemFromObjectCaseSensitive(used, "cpu_seconds");
    cJSON_DeleteItemFromObjectCaseSensitive(used, "slowdown");
    cJSON_AddNumberToObject(used, "cpu_seconds", seconds);
    if (slowdown > 1)
        cJSON_AddNumberToObject(used, "slowdown", slowdown);
}

bool retiming_merge(struct tournament *tournament, struct listed_batch *listed,
                    const struct played_batch *again, struct error *error)
{
    const struct match_batch *batch = &listed->batch;
    const size_t count = match_batch_games(batch);
    AUTO(played_batch_free) struct played_batch first = {0};
    AUTO_JSON cJSON *json = tournament_load_batch(tournament, batch, &first, error);
    if (!json)
        return false;
    struct duel_game *game = games_of(tournament, batch);
    for (const cJSON *stored = json_get(json, "games")->child; stored; stored = stored->next, game++)
        for (int role = 0; role < DUEL_ROLES; role++) {
            const struct time_bounds before = bounds_of(first.games, count, game->entrant[role]);
            const struct time_bounds now =
                narrow(before, bounds_of(again->games, count, game->entrant[role]));
            if (before.least < before.most && now.least > 0)
                set_time(game, stored, role, game->cpu_seconds[role] * now.most / before.most,
                         now.most / now.least);
        }
    listed->in_doubt = false;
    return tournament_save_batch(tournament, batch, json, error) &&
           file_remove(note_path(tournament, batch).text, error);
}

bool tournament_is_in_doubt(const struct tournament *tournament)
{
    return tournament->in_doubt;
}
