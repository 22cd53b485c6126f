/* What a run measured: everything that a rubric's formulas can name. */
#pragma once

#include "judge/problem/named_metrics.h"
#include "judge/problem/score_table.h"
#include "validator/statistics/summary.h"

enum metric {
    METRIC_GAMES,
    METRIC_MEAN_SCORE,
    METRIC_MEDIAN_SCORE,
    METRIC_MIN_SCORE,
    METRIC_MAX_SCORE,
    METRIC_MAX_TILE,
    METRIC_MAX_TILE_INDEX,
    METRIC_WIN_RATE,
    METRIC_MOVES_PER_SECOND,
    METRIC_SPEED_LIMIT,
    METRIC_CPU_SECONDS,
    METRIC_PEAK_MEMORY_MB,
    METRIC_SOLVED_PERCENT,
    METRIC_TREE_SECONDS,
    METRIC_MS_PER_QUESTION,
    METRIC_DAYS_LATE,
    METRIC_RANK,
    METRIC_ENTRANTS,
    METRIC_POINTS_PERCENT,
    METRIC_REACH, /* this and the rest take an argument, and come from a table */
    METRIC_REACH_SCORE,
    METRIC_MEAN_BEST_SCORE,
    METRIC_MEAN_BEST_TILE,
    METRIC_MEAN_BEST_TILE_INDEX,
    METRICS,
};

#define METRIC_BIT(metric) (1U << (metric))
/* In what a formula uses: any of the problem's named metrics. */
#define METRICS_NAMED METRIC_BIT(METRICS)

/* Groups of metrics. A kind of problem lists those that it measures. */
#define METRICS_OF_EVERY_RUN                                                                                 \
    (METRIC_BIT(METRIC_CPU_SECONDS) | METRIC_BIT(METRIC_PEAK_MEMORY_MB) | METRIC_BIT(METRIC_DAYS_LATE))
#define METRICS_OF_TILE_TABLE                                                                                \
    (METRIC_BIT(METRIC_REACH) | METRIC_BIT(METRIC_MEAN_BEST_TILE) | METRIC_BIT(METRIC_MEAN_BEST_TILE_INDEX))
#define METRICS_OF_SCORE_TABLE (METRIC_BIT(METRIC_REACH_SCORE) | METRIC_BIT(METRIC_MEAN_BEST_SCORE))
#define METRICS_OF_GAMES                                                                                     \
    (METRIC_BIT(METRIC_GAMES) | METRIC_BIT(METRIC_MEAN_SCORE) | METRIC_BIT(METRIC_MEDIAN_SCORE) |            \
     METRIC_BIT(METRIC_MIN_SCORE) | METRIC_BIT(METRIC_MAX_SCORE) | METRIC_BIT(METRIC_MAX_TILE) |             \
     METRIC_BIT(METRIC_MAX_TILE_INDEX) | METRIC_BIT(METRIC_WIN_RATE) | METRIC_BIT(METRIC_MOVES_PER_SECOND) | \
     METRIC_BIT(METRIC_SPEED_LIMIT) | METRICS_OF_TILE_TABLE | METRICS_OF_SCORE_TABLE)
#define METRICS_OF_QUESTIONS                                                                                 \
    (METRIC_BIT(METRIC_SOLVED_PERCENT) | METRIC_BIT(METRIC_TREE_SECONDS) | METRIC_BIT(METRIC_MS_PER_QUESTION))
#define METRICS_OF_MATCHES                                                                                   \
    (METRIC_BIT(METRIC_RANK) | METRIC_BIT(METRIC_ENTRANTS) | METRIC_BIT(METRIC_POINTS_PERCENT))

extern const char *const metric_names[]; /* ends with NULL */

/* Zeroed when nothing is measured. */
struct metrics {
    unsigned measured; /* METRIC_BITs */
    double value[METRICS];
    struct {
        double face, percent;
    } reach[TILE_INDICES]; /* ascending, from the smallest tile that a game ended on to the largest */
    int reach_count;
    struct score_table scores;
    struct named_metrics named;
};

void metrics_set(struct metrics *metrics, enum metric metric, double value);

static inline bool metrics_have(const struct metrics *metrics, enum metric metric)
{
    return metrics->measured & METRIC_BIT(metric);
}

/* The percentage of games that reach a tile with this face. */
double metrics_reach(const struct metrics *metrics, double face);

/* The value of a metric that takes an argument, such as mean_best_tile(5). */
double metrics_look_up(const struct metrics *metrics, enum game game, enum metric metric, double argument);

/* Sets all that comes from games. `scores` has one for each game of the summary, and is left sorted. */
void metrics_set_games(struct metrics *metrics, const struct rules *rules, const struct summary *summary,
                       uint64_t *scores);

/* An object of the measured ones, unrounded, which metrics_from_json reads back. */
cJSON *metrics_to_json(const struct metrics *metrics);
/* Keys that it does not know are ignored. */
bool metrics_from_json(const cJSON *json, struct metrics *metrics, struct error *error);
