/* What time costs a result, and how its time was measured. timing.h has the rule. */
#pragma once

#include "judge/result/result.h"

/*
 * How many times faster the run had to be for a higher grade. INFINITY if it is not accepted, or if
 * TIMING_MOST_SLOWDOWN times faster would gain nothing.
 */
double result_shortfall(const struct result *result, const struct rubric *rubric);

/* Sentences on how near a limit it was, and how often it was run. Nothing if there is nothing to tell. */
void result_write_timing(struct strbuf *out, const struct result *result);

/* The key "timing", which is left out if no run was timed. */
void result_timing_to_json(const struct result *result, cJSON *json);
bool result_timing_from_json(const cJSON *json, struct result *result, struct error *error);
