/*
 * A run's scores, in a size that does not grow with its games, so that a result can keep them for a regrade.
 */
#pragma once

#include "validator/support/json.h"

enum {
    SCORE_RANK_LIMIT = 1000,
    BEST_GAME_LIMIT = 100,
};

/* Zeroed when empty. Both lists start with the highest score. */
struct score_table {
    /* Every score; or with more games than fit, the lowest of each thousandth of the games. */
    double ranked[SCORE_RANK_LIMIT];
    double best[BEST_GAME_LIMIT];
    int ranked_count, best_count;
};

/* `scores` is in ascending order. */
void score_table_fill(struct score_table *table, const uint64_t *scores, size_t count);

/* The percentage of games with at least this score. Past SCORE_RANK_LIMIT games it is rounded down to 0.1. */
double score_table_reach(const struct score_table *table, double score);
/* The mean of the `count` best scores, or of all if there are fewer. `count` is at most BEST_GAME_LIMIT. */
double score_table_mean_best(const struct score_table *table, int count);

/* Adds "scores" to the object, and "best_scores" unless they are the first of those. */
void score_table_add_json(const struct score_table *table, cJSON *json);
/* Leaves the table empty if the object has no "scores". */
bool score_table_from_json(const cJSON *json, struct score_table *table, struct error *error);
