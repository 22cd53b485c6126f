/* What a refereed result says beyond its metrics, in its summary and its findings. */
#pragma once

#include "judge/kinds/opponents.h"
#include "judge/result/result.h"
#include "validator/statistics/interval.h"

/* How the player did in some games. Zeroed when empty. */
struct score_stats {
    struct summary summary;
    struct moments scores;
};

void score_stats_add(struct score_stats *stats, const struct game_outcome *game);

/* The 95% intervals of the mean score and the win rate. */
void refereed_report_intervals(struct result *result, const struct rules *rules,
                               const struct score_stats *stats);
/* A line for each opponent, from its entry in `by_opponent`, and the hash of their weights. */
void refereed_report_opponents(struct result *result, const struct rules *rules,
                               const struct opponents *opponents, const struct score_stats *by_opponent);
