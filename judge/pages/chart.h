/* Charts. They need no script, and fill the width that they are given. */
#pragma once

#include "validator/statistics/summary.h"

enum {
    HISTOGRAM_BINS = 2000,
    CHART_BAR_LIMIT = 30,
};

/* Counts any number of values in fixed memory: its bins widen tenfold as needed. Zeroed when empty. */
struct histogram {
    uint64_t width; /* of a bin */
    uint64_t count[HISTOGRAM_BINS];
};

void histogram_add(struct histogram *histogram, uint64_t value);

/* Bars of a round width. `unit` is what was counted, such as "game". An empty histogram adds nothing. */
void chart_histogram(struct strbuf *out, const struct histogram *histogram, const char *unit);

struct chart_point {
    double x, y;
};

static inline bool chart_point_fits(struct chart_point point)
{
    return point.x >= 0 && point.x <= 1e15 && point.y >= 0 && point.y <= 1e15;
}

/* A line through points that fit, on axes that start at 0. The names say what x counts and what y is. */
void chart_line(struct strbuf *out, const struct chart_point *points, size_t count, const char *x_name,
                const char *y_name);

/* A row for each tile: the share of games that reach it, and that end on it. */
void chart_reach(struct strbuf *out, const struct rules *rules, const struct summary *summary);
