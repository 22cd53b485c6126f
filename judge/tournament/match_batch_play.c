/* Plays a batch, and writes what happened as JSON. match_batch.c reads it back. */
#include "judge/tournament/match_batch.h"

struct batch_state {
    const struct match_batch_host *host;
    struct played_batch played;
    struct strbuf logs[2 * MATCH_BATCH_LIMIT];
    cJSON *runs;
};

static void batch_state_free(struct batch_state *state)
{
    played_batch_free(&state->played);
    for (size_t i = 0; i < COUNT_OF(state->logs); i++)
        strbuf_free(&state->logs[i]);
}

static bool keep_game(void *context, struct duel_game *game, const struct strbuf *log, struct error *error)
{
    struct batch_state *state = context;
    struct strbuf *kept = &state->logs[game - state->played.games];
    strbuf_add(kept, log->data, log->length - 1);
    if (state->host->games_played)
        ++*state->host->games_played;
    return !kept->failed || error_no_memory(error);
}

static void keep_run(void *context, uint32_t entrant, const struct result *run)
{
    const struct batch_state *state = context;
    cJSON *json = json_append_object(state->runs);
    cJSON_AddNumberToObject(json, "entrant", entrant);
    json_add_text(json, "tier", strbuf_text(&run->tier));
    json_add_text(json, "backend", strbuf_text(&run->backend));
    json_add_text(json, "errors", strbuf_text(&run->error_output));
    string_list_add_json(json, "weights", &state->host->duelists[entrant].program->weights);
    cJSON_AddBoolToObject(json, "opened_weights", run->opened_weights);
    cJSON *warnings = cJSON_AddArrayToObject(json, "warnings");
    for (size_t i = 0; i < run->warnings.count; i++)
        json_add_text(warnings, "", run->warnings.item[i]);
}

static bool play_half(struct batch_state *state, int half, struct error *error)
{
    const struct match_batch *batch = &state->played.batch;
    struct duel_game *games[MATCH_BATCH_LIMIT];
    for (size_t i = 0; i < batch->count; i++) {
        games[i] = &state->played.games[2 * i + half];
        *games[i] = match_batch_game(batch, 2 * i + half);
    }
    return duel_session_play(&(struct duel_session){.rules = state->host->rules,
                                                    .seed = batch->seed,
                                                    .duelists = state->host->duelists,
                                                    .games = games,
                                                    .count = batch->count,
                                                    .threads = 1,
                                                    .stop = state->host->stop,
                                                    .finished = keep_game,
                                                    .dismissed = keep_run,
                                                    .context = state},
                             error);
}

static bool add_game(cJSON *json, const struct duel_game *game, const struct strbuf *log)
{
    cJSON_AddNumberToObject(json, "score", (double)game->outcome.score);
    cJSON_AddNumberToObject(json, "slides", game->outcome.slides);
    cJSON_AddNumberToObject(json, "placements", game->outcome.placements);
    cJSON_AddNumberToObject(json, "max_tile_index", game->outcome.max_tile);
    json_add_text(json, "verdict", verdict_names[game->verdict]);
    if (game->verdict != VERDICT_AC) {
        json_add_text(json, "forfeiter", duel_role_names[game->forfeiter]);
        json_add_text(json, "reason", game->reason ?: "");
        json_add_text(json, "details", game->details ?: "");
    }
    for (int role = 0; role < DUEL_ROLES; role++) {
        cJSON *used = cJSON_AddObjectToObject(json, duel_role_names[role]);
        json_add_rounded(used, "cpu_seconds", game->cpu_seconds[role], 9);
        json_add_rounded(used, "peak_memory_mb", game->peak_memory_mb[role], 3);
    }
    return cJSON_AddStringToObject(json, "log", strbuf_text(log));
}

cJSON *match_batch_play(const struct match_batch *batch, const struct match_batch_host *host,
                        struct error *error)
{
    AUTO_JSON cJSON *json = match_batch_to_json(batch);
    AUTO(batch_state_free)
    struct batch_state state = {host, {.batch = *batch}, .runs = cJSON_AddArrayToObject(json, "runs")};
    if (!play_half(&state, 0, error) || !play_half(&state, 1, error))
        return NULL;
    cJSON *games = cJSON_AddArrayToObject(json, "games");
    for (size_t i = 0; i < match_batch_games(batch); i++)
        if (!add_game(json_append_object(games), &state.played.games[i], &state.logs[i])) {
            (void)error_no_memory(error);
            return NULL;
        }
    return TAKE(json);
}
