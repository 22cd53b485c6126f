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

/* A row for each tile: the share of games that reach it, and that end on it. */
void chart_reach(struct strbuf *out, const struct rules *rules, const struct summary *summary);
