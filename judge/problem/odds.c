#include "judge/problem/odds.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "validator/engine/random.h"
#include "validator/support/cleanup.h"

#define WEIGHT_LIMIT 1e6
#define ODDS_STREAM UINT64_C(0x6F646473) /* among those of RANDOM_OTHER; no game has this number */

static bool read_weight(const cJSON *json, double *low, double *high, struct error *error)
{
    const bool range = cJSON_IsArray(json) && cJSON_GetArraySize(json) == 2;
    *low = cJSON_GetNumberValue(range ? json->child : json);
    *high = cJSON_GetNumberValue(range ? json->child->next : json);
    return (*low >= 0 && *low <= *high && *high <= WEIGHT_LIMIT) ||
           error_set(error, "must be a number from 0 to %.0f, or a range of them such as [1, 9]",
                     WEIGHT_LIMIT);
}

static bool read_weights(const cJSON *json, const struct rules *rules, struct odds_stage *stage,
                         struct error *error)
{
    char faces[KIND_LIMIT][24];
    const char *keys[KIND_LIMIT + 1] = {0};
    for (int kind = 0; kind < rules->kinds; kind++) {
        snprintf(faces[kind], sizeof faces[kind], "%" PRIu64, rules_face(rules, rules->kind_tile[kind]));
        keys[kind] = faces[kind];
    }
    if (!json_check_keys(json, keys, error))
        return error_prefix(error, "it takes the tiles that the rules draw");
    double least = 0;
    for (int kind = 0; kind < rules->kinds; kind++) {
        const cJSON *weight = json_get(json, faces[kind]);
        if (weight && !read_weight(weight, &stage->weight[kind].low, &stage->weight[kind].high, error))
            return error_prefix(error, "\"%s\"", faces[kind]);
        least += stage->weight[kind].low;
    }
    return least > 0 || error_set(error, "at least one weight must always be above 0");
}

static bool read_stage(const cJSON *json, const struct rules *rules, struct odds_stage *stage,
                       struct error *error)
{
    static const char *const keys[] = {"from_move", "from_tile", "weights", NULL};
    int face = 0;
    if (!json_check_keys(json, keys, error) || !json_require(json, "weights", error) ||
        !json_get_int(json, "from_move", 1, INT32_MAX, &stage->from_move, error) ||
        !json_get_int(json, "from_tile", 1, INT32_MAX, &face, error))
        return false;
    stage->from_tile = game_tile_of_face(rules->spec.game, (uint64_t)face);
    if (face && !stage->from_tile)
        return error_set(error, "\"from_tile\": %s has no tile %d", game_names[rules->spec.game], face);
    return read_weights(json_get(json, "weights"), rules, stage, error) || error_prefix(error, "\"weights\"");
}

bool odds_from_json(const cJSON *json, const struct rules *rules, struct odds *odds, struct error *error)
{
    if (rules->spec.draw != DRAW_ODDS)
        return error_set(error, "the rules must draw their tiles by odds, and not from a bag or a cycle");
    if (!cJSON_IsArray(json) || !json->child || cJSON_GetArraySize(json) > ODDS_STAGE_LIMIT)
        return error_set(
            error, "must be a list of 1 to %d stages, such as [{\"weights\": {\"2\": [1, 9], \"4\": 1}}]",
            ODDS_STAGE_LIMIT);
    for (const cJSON *item = json->child; item; item = item->next) {
        struct odds_stage *stage = &odds->stage[odds->count++];
        if (!read_stage(item, rules, stage, error))
            return error_prefix(error, "stage %d", odds->count);
        for (const struct odds_stage *earlier = odds->stage; earlier < stage; earlier++)
            if (stage->from_move <= earlier->from_move && stage->from_tile <= earlier->from_tile)
                return error_set(error,
                                 "stage %d would never be used, because stage %d starts no later; list the "
                                 "stages in the order in which they start",
                                 (int)(earlier - odds->stage) + 1, odds->count);
    }
    return true;
}

static void draw_stage(const struct odds_stage *stage, struct random *random, struct rules *rules)
{
    double weights[KIND_LIMIT], sum = 0;
    for (int kind = 0; kind < rules->kinds; kind++) {
        const double low = stage->weight[kind].low;
        weights[kind] = low + (stage->weight[kind].high - low) * random_fraction(random);
        sum += weights[kind];
    }
    struct supply_state *state = &rules->supply[0];
    state->total = 0;
    for (int kind = 0; kind < rules->kinds; kind++) {
        state->weight[kind] = (uint32_t)lround(weights[kind] / sum * ODDS_SCALE);
        state->total += state->weight[kind];
    }
}

bool odds_draw(const struct odds *odds, const struct rules *rules, uint64_t seed, struct drawn_odds *drawn)
{
    struct random random = random_stream(seed, RANDOM_OTHER, ODDS_STREAM);
    *drawn = (struct drawn_odds){odds, {0}};
    for (int i = 0; i < odds->count; i++) {
        struct error error;
        drawn->rules[i] = rules_new(&rules->spec, &error);
        if (!drawn->rules[i])
            return false;
        draw_stage(&odds->stage[i], &random, drawn->rules[i]);
    }
    return true;
}

void drawn_odds_free(struct drawn_odds *drawn)
{
    for (int i = 0; i < ODDS_STAGE_LIMIT; i++)
        free(TAKE(drawn->rules[i]));
}

const struct rules *drawn_odds_rules(const struct drawn_odds *drawn, const struct rules *rules,
                                     const struct position *position)
{
    for (int i = drawn->odds->count; i--;) {
        const struct odds_stage *stage = &drawn->odds->stage[i];
        if (position->moves + 1 >= (uint32_t)stage->from_move &&
            board_max_tile(&position->board) >= stage->from_tile)
            return drawn->rules[i];
    }
    return rules;
}
