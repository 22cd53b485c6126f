/* 95% confidence intervals, so that luck is visible. */
#pragma once

#include "validator/support/json.h"

struct interval {
    double low, high;
};

/* Values as they come, by Welford's method. Zeroed when empty. */
struct moments {
    uint64_t count;
    double mean, squared_deviations;
};

void moments_add(struct moments *moments, double value);

/* For the mean, by Student's t. With fewer than two values its ends are not numbers. */
struct interval interval_of_mean(const struct moments *moments);
/* The same for what cannot be negative. */
struct interval interval_of_score(const struct moments *scores);
/* For a percentage of `count` trials, by Wilson's score interval, which holds at 0 and 100 too. */
struct interval interval_of_percent(double percent, uint64_t count);

/* Adds {"low", "high"}. */
void interval_add_json(cJSON *object, const char *key, struct interval interval);
