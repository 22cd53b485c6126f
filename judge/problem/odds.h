/*
 * A problem's "odds": chances of new tiles that change as a game goes on, or that are drawn for each run.
 * docs/kinds.md describes the key.
 *
 * The problem's rules still say which tiles can come, so the games replay under those rules. What a run drew
 * is never put in its result, because a whole class can be graded with one seed.
 */
#pragma once

#include "validator/engine/position.h"
#include "validator/support/json.h"

enum {
    ODDS_STAGE_LIMIT = 16
};

/* Zeroed if the rules' own odds hold. */
struct odds {
    int count;
    struct odds_stage {
        int from_move, from_tile; /* 0 for no condition; the tile is an index */
        struct {
            double low, high;
        } weight[KIND_LIMIT]; /* as rules->kind_tile */
    } stage[ODDS_STAGE_LIMIT];
};

bool odds_from_json(const cJSON *json, const struct rules *rules, struct odds *odds, struct error *error);

/* The odds of one run. */
struct drawn_odds {
    const struct odds *odds;
    struct rules *rules[ODDS_STAGE_LIMIT]; /* the problem's, each with the weights of a stage */
};

/* False if memory ran out. Call drawn_odds_free either way. `odds` must outlive `drawn`. */
bool odds_draw(const struct odds *odds, const struct rules *rules, uint64_t seed, struct drawn_odds *drawn);
void drawn_odds_free(struct drawn_odds *drawn);

/* The rules by which to draw the tile that is due: those of the last stage that applies, or else `rules`. */
const struct rules *drawn_odds_rules(const struct drawn_odds *drawn, const struct rules *rules,
                                     const struct position *position);
