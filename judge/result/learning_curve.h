/* How a program did in its training games, against the samples that it had used. */
#pragma once

#include "judge/result/result.h"

enum {
    CURVE_POINT_LIMIT = 20
};

/* Its points cover equal ranges of samples, which double as needed. Zeroed when empty. */
struct learning_curve {
    uint64_t budget, samples;
    int doublings;
    struct curve_point {
        uint64_t samples; /* at the end of its last game */
        uint64_t games, wins, total_score;
    } point[CURVE_POINT_LIMIT];
};

/* Adds a game that has just ended, and whose moves `samples` already counts. */
void learning_curve_add(struct learning_curve *curve, const struct rules *rules,
                        const struct game_outcome *game);

/* Sets the metrics of samples, and adds the curve to the findings and the summary. */
void learning_curve_report(const struct learning_curve *curve, const struct rules *rules,
                           struct result *result);

/* Adds a card with the chart, if the findings have a curve. */
void learning_curve_html(struct strbuf *out, const cJSON *findings);
