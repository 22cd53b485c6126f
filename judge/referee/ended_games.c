#include "judge/referee/ended_games.h"

#include <inttypes.h>

#include "judge/referee/duel_game.h"
#include "judge/referee/seat.h"
#include "validator/support/format.h"

bool ended_games_cover(const struct seat *seat)
{
    const enum verdict verdict = seat->result->verdict;
    return seat->limits.fault_ends_game && seat->fault_located && !seat->exhausted &&
           (verdict == VERDICT_WA || verdict == VERDICT_TLE);
}

static double number_in(const cJSON *json, const char *key)
{
    return cJSON_GetNumberValue(json_get(json, key));
}

/* Adds to the count in the findings, and returns the list. */
static cJSON *count_games(struct result *result, double more)
{
    cJSON *findings = result_findings(result), *ended = cJSON_GetObjectItem(findings, "ended_games");
    if (!ended) {
        ended = cJSON_AddObjectToObject(findings, "ended_games");
        cJSON_AddNumberToObject(ended, "count", 0);
        cJSON_AddArrayToObject(ended, "first");
    }
    cJSON *count = cJSON_GetObjectItem(ended, "count");
    if (count)
        cJSON_SetNumberHelper(count, count->valuedouble + more);
    return cJSON_GetObjectItem(ended, "first");
}

/* A reason is stored beside its game's number, so "Game 3, move 17: ..." becomes "Move 17: ...". */
static void add_reason(cJSON *entry, const struct live_game *game, const char *message)
{
    char start[64];
    const int length = snprintf(start, sizeof start, "Game %" PRIu64 ", m", game->setup.number);
    const bool named = strncmp(message, start, length) == 0;
    AUTO_STRBUF struct strbuf reason = {0};
    strbuf_printf(&reason, "%s%s", named ? "M" : "", message + (named ? length : 0));
    json_add_text(entry, "reason", strbuf_text(&reason));
}

void ended_games_add(struct seat *seat, struct live_game *game)
{
    struct result *result = seat->result;
    cJSON *list = count_games(result, 1);
    if (cJSON_GetArraySize(list) < ENDED_GAMES_LISTED) {
        cJSON *entry = json_append_object(list);
        cJSON_AddNumberToObject(entry, "game", (double)game->setup.number);
        cJSON_AddNumberToObject(entry, "move", game->position.moves + 1);
        json_add_text(entry, "role", duel_role_names[seat->role]);
        json_add_text(entry, "verdict", verdict_names[result->verdict]);
        add_reason(entry, game, strbuf_text(&result->message));
    }
    live_game_leave(game, seat->role);
    result->verdict = VERDICT_AC;
    strbuf_free(&result->message);
    strbuf_free(&result->details);
}

void ended_games_warn(struct result *result)
{
    const cJSON *ended = json_get(result->findings, "ended_games"), *list = json_get(ended, "first"), *entry;
    if (!list)
        return;
    const double count = number_in(ended, "count");
    if (count > ENDED_GAMES_LISTED)
        string_list_printf(&result->warnings,
                           "Faults cost the program the rest of %s games. Here are %d of them.",
                           format_number(count).text, ENDED_GAMES_LISTED);
    cJSON_ArrayForEach (entry, list) {
        const bool player = strcmp(json_text(entry, "role"), duel_role_names[AGENT_PLAYER]) == 0;
        string_list_printf(&result->warnings, "Game %.0f %s, after %s. %s", number_in(entry, "game"),
                           player ? "ended with its score so far" : "went on with random tiles",
                           json_text(entry, "verdict"), json_text(entry, "reason"));
    }
}

void ended_games_report(struct result *result)
{
    const cJSON *list = json_get(json_get(result->findings, "ended_games"), "first");
    if (!list || !list->child)
        return;
    ended_games_warn(result);
    const uint64_t game = (uint64_t)number_in(list->child, "game");
    if (result->verdict == VERDICT_AC)
        result_set_faulty_game(result, game, (uint32_t)number_in(list->child, "move"), game);
}

void ended_games_merge(struct result *result, const cJSON *findings)
{
    const cJSON *ended = json_get(findings, "ended_games"), *entry;
    if (!ended)
        return;
    cJSON *list = count_games(result, number_in(ended, "count"));
    cJSON_ArrayForEach (entry, json_get(ended, "first"))
        if (cJSON_GetArraySize(list) < ENDED_GAMES_LISTED)
            cJSON_AddItemToArray(list, cJSON_Duplicate(entry, true));
}
