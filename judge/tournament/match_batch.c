/* A batch as JSON, before and after play. It may come from another machine, so all of it is checked. */
#include "judge/tournament/match_batch.h"

#include <limits.h>

#include "judge/kinds/duel/entrant_stats.h"
#include "judge/referee/ended_games.h"
#include "judge/tournament/match.h"
#include "validator/log/game.h"

#define EXACT_LIMIT 0x1p53

struct duel_game match_batch_game(const struct match_batch *batch, size_t index)
{
    const uint16_t *pair = batch->entrant[index / 2];
    const uint64_t match = batch->first_match + index / 2;
    return (struct duel_game){
        .entrant = {[AGENT_PLAYER] = pair[index % 2], [AGENT_ADVERSARY] = pair[1 - index % 2]},
        .number = 2 * match - 1 + index % 2,
        .stream = match,
    };
}

cJSON *match_batch_to_json(const struct match_batch *batch)
{
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", TOURNAMENT_FORMAT);
    cJSON_AddNumberToObject(json, "table", batch->number);
    cJSON_AddNumberToObject(json, "round", batch->round);
    json_add_seed(json, "seed", batch->seed);
    cJSON_AddNumberToObject(json, "first_match", batch->first_match);
    cJSON *matches = cJSON_AddArrayToObject(json, "matches");
    for (size_t i = 0; i < batch->count; i++) {
        cJSON *match = json_append_object(matches);
        if (!cJSON_AddNumberToObject(match, "first", batch->entrant[i][0]) ||
            !cJSON_AddNumberToObject(match, "second", batch->entrant[i][1]))
            return NULL;
    }
    return TAKE(json);
}

static bool read_count(const cJSON *json, const char *key, int min, int max, uint32_t *count,
                       struct error *error)
{
    int value = 0;
    const bool read = json_require(json, key, error) && json_get_int(json, key, min, max, &value, error);
    *count = value;
    return read;
}

static const cJSON *first_of_list(const cJSON *json, const char *key, size_t min, size_t max,
                                  struct error *error)
{
    const cJSON *list = json_get(json, key);
    const size_t count = cJSON_IsArray(list) ? cJSON_GetArraySize(list) : 0;
    if (count >= min && count <= max)
        return list->child;
    error_format(error, "\"%s\": must be a list of %zu to %zu", key, min, max);
    return NULL;
}

bool match_batch_from_json(const cJSON *json, struct match_batch *batch, struct error *error)
{
    *batch = (struct match_batch){0};
    if (!json_check_format(json, TOURNAMENT_FORMAT, error) ||
        !read_count(json, "table", 1, INT_MAX, &batch->number, error) ||
        !read_count(json, "round", 1, INT_MAX, &batch->round, error) ||
        !read_count(json, "first_match", 1, INT_MAX, &batch->first_match, error) ||
        !json_require(json, "seed", error) || !json_get_seed(json, "seed", &batch->seed, error))
        return false;
    for (const cJSON *match = first_of_list(json, "matches", 1, MATCH_BATCH_LIMIT, error); match;
         match = match->next) {
        uint32_t first, second;
        if (!read_count(match, "first", 0, ENTRANT_LIMIT - 1, &first, error) ||
            !read_count(match, "second", 0, ENTRANT_LIMIT - 1, &second, error))
            return error_prefix(error, "\"matches\"");
        batch->entrant[batch->count][0] = first;
        batch->entrant[batch->count++][1] = second;
    }
    return batch->count;
}

static bool read_outcome(const cJSON *json, struct game_outcome *outcome, struct error *error)
{
    double score = 0;
    uint32_t tile = 0;
    const bool read = json_require(json, "score", error) &&
                      json_get_number(json, "score", 0, EXACT_LIMIT, &score, error) &&
                      read_count(json, "slides", 0, MOVE_LIMIT, &outcome->slides, error) &&
                      read_count(json, "placements", 0, MOVE_LIMIT, &outcome->placements, error) &&
                      read_count(json, "max_tile_index", 0, TILE_INDICES - 1, &tile, error);
    outcome->score = (uint64_t)score;
    outcome->max_tile = tile;
    return read;
}

static bool read_forfeit(const cJSON *json, struct duel_game *game, struct error *error)
{
    int verdict = VERDICT_AC, role = AGENT_PLAYER;
    const char *reason = "", *details = "";
    if (!json_require(json, "verdict", error) ||
        !json_get_choice(json, "verdict", verdict_names, &verdict, error))
        return false;
    game->verdict = verdict;
    if (verdict == VERDICT_AC)
        return true;
    if (verdict == VERDICT_JE)
        return error_set(error, "\"verdict\": a failure of the judge decides no game");
    if (!json_require(json, "forfeiter", error) ||
        !json_get_choice(json, "forfeiter", duel_role_names, &role, error) ||
        !json_get_string(json, "reason", &reason, error) ||
        !json_get_string(json, "details", &details, error))
        return false;
    game->forfeiter = role;
    game->reason = strdup(reason);
    game->details = *details ? strdup(details) : NULL;
    return game->reason || error_no_memory(error);
}

static bool read_game(const cJSON *json, struct duel_game *game, const char **log, struct error *error)
{
    for (int role = 0; role < DUEL_ROLES; role++) {
        const cJSON *used = json_get(json, duel_role_names[role]);
        if (!json_require(json, duel_role_names[role], error) ||
            !json_get_number(used, "cpu_seconds", 0, EXACT_LIMIT, &game->cpu_seconds[role], error) ||
            !json_get_number(used, "slowdown", 0, EXACT_LIMIT, &game->slowdown[role], error) ||
            !json_get_number(used, "peak_memory_mb", 0, EXACT_LIMIT, &game->peak_memory_mb[role], error))
            return false;
    }
    return read_outcome(json, &game->outcome, error) && read_forfeit(json, game, error) &&
           json_require(json, "log", error) && json_get_string(json, "log", log, error) &&
           ((strchr(*log, '|') != strrchr(*log, '|') && !strpbrk(*log, "\r\n")) ||
            error_set(error, "\"log\": must be one line of a log"));
}

bool match_batch_read_played(const cJSON *json, struct played_batch *played, struct error *error)
{
    if (!match_batch_from_json(json, &played->batch, error))
        return false;
    played->runs = json_get(json, "runs");
    const size_t games = match_batch_games(&played->batch);
    size_t i = 0;
    for (const cJSON *game = first_of_list(json, "games", games, games, error); game;
         game = game->next, i++) {
        played->games[i] = match_batch_game(&played->batch, i);
        if (!read_game(game, &played->games[i], &played->logs[i], error))
            return error_prefix(error, "\"games\": number %zu", i + 1);
    }
    return i;
}

void played_batch_free(struct played_batch *played)
{
    for (size_t i = 0; i < COUNT_OF(played->games); i++)
        duel_game_free(&played->games[i]);
}

void played_batch_take_runs(const struct played_batch *played, uint32_t entrant, struct result *result)
{
    for (const cJSON *json = played->runs ? played->runs->child : NULL; json; json = json->next) {
        if (cJSON_GetNumberValue(json_get(json, "entrant")) != entrant)
            continue;
        AUTO_RESULT struct result run = {0};
        struct error ignored;
        strbuf_add_text(&run.tier, json_text(json, "tier"));
        strbuf_add_text(&run.backend, json_text(json, "backend"));
        string_list_from_json(json, "warnings", &run.warnings, &ignored);
        json_get_bool(json, "opened_weights", &run.opened_weights, &ignored);
        if (!result->unloaded_weights.count)
            string_list_from_json(json, "weights", &result->unloaded_weights, &ignored);
        duel_take_run(result, &run);
        ended_games_merge(result, json);
        if (result->error_output.length < BOX_TAIL_SIZE)
            strbuf_add_text(&result->error_output, json_text(json, "errors"));
    }
}
