/* Metrics that a problem or its kind names itself, beside the built-in ones of metrics.h. */
#pragma once

#include "validator/support/format.h"
#include "validator/support/json.h"

enum {
    NAMED_METRIC_LIMIT = 16,
    METRIC_NAME_SIZE = 32,
};

/* What a problem declares. Every value lies from `min` to `max`. */
struct metric_declaration {
    char name[METRIC_NAME_SIZE];
    double min, max;
};

struct metric_declarations {
    struct metric_declaration item[NAMED_METRIC_LIMIT];
    int count;
};

/* NULL if there is none of that name. */
const struct metric_declaration *metric_declarations_find(const struct metric_declarations *declared,
                                                          const char *name);
/* Adds those of problem.json's "metrics", which may be NULL. `is_reserved` tells the names that are taken. */
bool metric_declarations_read(const cJSON *json, bool (*is_reserved)(const char *name),
                              struct metric_declarations *declared, struct error *error);

/* What a run measured. Plain data, and zeroed when empty. */
struct named_metrics {
    struct named_metric {
        char name[METRIC_NAME_SIZE];
        double value;
    } item[NAMED_METRIC_LIMIT];
    int count;
};

/* Adds or replaces one. False if it is new and there is no room, which cannot happen to a declared name. */
bool named_metrics_set(struct named_metrics *metrics, const char *name, double value);
/* NAN if the run lacks it. */
double named_metrics_get(const struct named_metrics *metrics, const char *name);

/* A value for people, with enough digits that one just under a threshold does not seem to reach it. */
struct formatted named_metric_text(double value);

cJSON *named_metrics_to_json(const struct named_metrics *metrics);
bool named_metrics_from_json(const cJSON *json, struct named_metrics *metrics, struct error *error);
