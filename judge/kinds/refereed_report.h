/* What a refereed result says beyond its metrics, in its summary and its findings. */
#pragma once

#include "judge/kinds/opponents.h"
#include "judge/result/result.h"
#include "validator/statistics/interval.h"

/* How the player did in some games. Zeroed when empty. */
struct showing {
    struct summary summary;
    struct moments scores;
};

void showing_add(struct showing *showing, const struct game_outcome *game);

/* The 95% intervals of the mean score and the win rate. */
void refereed_report_luck(struct result *result, const struct rules *rules, const struct showing *showing);
/* A line for each opponent, from one showing each, and the hash of their weights. */
void refereed_report_opponents(struct result *result, const struct rules *rules,
                               const struct opponents *opponents, const struct showing *showings);
