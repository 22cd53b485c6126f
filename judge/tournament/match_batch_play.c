/* Plays a batch, and writes what happened as JSON. match_batch.c reads it back. */
#include "judge/tournament/match_batch.h"

struct batch_state {
    const struct match_batch_host *host;
    struct played_batch played;
    struct strbuf logs[2 * MATCH_BATCH_LIMIT];
    cJSON *runs;
    double stretch;
    struct run_times timing;
    bool counts_games; /* a repeat does not count as progress */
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
    if (state->counts_games && state->host->games_played)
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
    cJSON_AddItemToObject(json, "ended_games", cJSON_Duplicate(json_get(run->findings, "ended_games"), true));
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
                                                    .stretch = state->stretch,
                                                    .timing = &state->timing,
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
        if (game->slowdown[role] > 1)
            json_add_rounded(used, "slowdown", game->slowdown[role], 2);
        json_add_rounded(used, "peak_memory_mb", game->peak_memory_mb[role], 3);
    }
    return cJSON_AddStringToObject(json, "log", strbuf_text(log));
}

/* The slowdown of a program that was under its speed limit but might not be on a quiet machine; or else 0. */
static double doubtful_slowdown(const struct batch_state *state)
{
    for (size_t i = 0; i < match_batch_games(&state->played.batch); i++)
        for (int role = 0; role < DUEL_ROLES; role++) {
            const struct duel_game *game = &state->played.games[i];
            const struct limits *limits = state->host->duelists[game->entrant[role]].program->limits;
            const double due = limits->moves_per_second * game->cpu_seconds[role],
                         made = duel_moves(game, role);
            if (made < due && made * game->slowdown[role] >= due)
                return game->slowdown[role];
        }
    return 0;
}

/* Fills `run` even if it fails. */
static cJSON *play_once(const struct match_batch *batch, const struct match_batch_host *host,
                        const struct run_series *series, struct measured_run *run, struct error *error)
{
    AUTO_JSON cJSON *json = match_batch_to_json(batch);
    AUTO(batch_state_free)
    struct batch_state state = {host,
                                {.batch = *batch},
                                .runs = cJSON_AddArrayToObject(json, "runs"),
                                .stretch = series->stretch,
                                .counts_games = !series->runs};
    const bool played = play_half(&state, 0, error) && play_half(&state, 1, error);
    *run = timing_measure(&state.timing);
    if (!played)
        return NULL;
    const double slowdown = doubtful_slowdown(&state);
    if (slowdown && run->limit_used * series->stretch < 1) {
        run->slowdown = slowdown;
        run->shortfall = 1;
    }
    cJSON *games = cJSON_AddArrayToObject(json, "games");
    for (size_t i = 0; i < match_batch_games(batch); i++)
        if (!add_game(json_append_object(games), &state.played.games[i], &state.logs[i])) {
            (void)error_no_memory(error);
            return NULL;
        }
    return TAKE(json);
}

cJSON *match_batch_play(const struct match_batch *batch, const struct match_batch_host *host,
                        struct error *error)
{
    AUTO_JSON cJSON *best = NULL;
    struct run_series series = RUN_SERIES_INIT;
    do {
        struct measured_run run;
        AUTO_JSON cJSON *played = play_once(batch, host, &series, &run, error);
        if (!played && !run.starved)
            return NULL;
        if (run_series_add(&series, run)) {
            cJSON_Delete(best);
            best = TAKE(played);
        }
    } while (run_series_again(&series));
    /* A speed still in doubt changes no game. It is judged at the end, over all the entrant's games. */
    if (series.state == SERIES_SETTLED || series.rank == RUN_IN_TIME)
        return TAKE(best);
    (void)error_set(error, TIMING_TOO_BUSY);
    return NULL;
}
