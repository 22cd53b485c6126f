#include "judge/result/result_timing.h"

#include <float.h>
#include <math.h>

enum {
    BISECTIONS = 16
};

/* Without lateness, which can hide a penalty until an extension is given. NAN if a formula fails. */
static double grade_if_faster(const struct result *result, const struct rubric *rubric, double factor)
{
    struct metrics metrics = result->metrics;
    calibration_scale_metrics(result->calibration, &metrics);
    metrics.value[METRIC_DAYS_LATE] = 0;
    metrics.value[METRIC_MOVES_PER_SECOND] *= factor;
    metrics.value[METRIC_CPU_SECONDS] /= factor;
    metrics.value[METRIC_TREE_SECONDS] /= factor;
    metrics.value[METRIC_MS_PER_QUESTION] /= factor;
    struct marks marks;
    struct error reported_later;
    return rubric_apply(rubric, &metrics, &marks, &reported_later) ? marks.grade : NAN;
}

double result_shortfall(const struct result *result, const struct rubric *rubric)
{
    if (result->verdict != VERDICT_AC)
        return INFINITY;
    const double grade = grade_if_faster(result, rubric, 1);
    double low = 1, high = TIMING_MOST_SLOWDOWN;
    if (!(grade_if_faster(result, rubric, high) > grade))
        return INFINITY;
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (low + high) / 2;
        *(grade_if_faster(result, rubric, middle) > grade ? &high : &low) = middle;
    }
    return low;
}

/* Both margins are percentages of the limit, negative on its wrong side, and NAN where there is no limit. */
static double speed_margin(const struct result *result)
{
    const double *value = result->metrics.value;
    return metrics_have(&result->metrics, METRIC_MOVES_PER_SECOND) && value[METRIC_SPEED_LIMIT] > 0
               ? 100 * (value[METRIC_MOVES_PER_SECOND] / value[METRIC_SPEED_LIMIT] - 1)
               : NAN;
}

static double cpu_margin(const struct result *result)
{
    return result->timing.limit_used > 0 ? 100 * (1 - result->timing.limit_used) : NAN;
}

static bool is_near(double margin)
{
    return fabs(margin) < round(100 * (TIMING_NEAR - 1)) - 0.05;
}

static void start_sentence(struct strbuf *out, size_t start)
{
    if (out->length > start)
        strbuf_add_char(out, ' ');
}

void result_write_timing(struct strbuf *out, const struct result *result)
{
    if (!result->runs || result->verdict == VERDICT_JE)
        return;
    const size_t start = out->length;
    const double speed = speed_margin(result), cpu = cpu_margin(result);
    if (result->verdict == VERDICT_AC && is_near(speed))
        strbuf_printf(out, "The speed was %.1f%% %s the speed limit.", fabs(speed),
                      speed < 0 ? "under" : "over");
    if (is_near(cpu) && cpu != 0) {
        start_sentence(out, start);
        strbuf_printf(out, "The CPU time was %.1f%% %s its limit.", fabs(cpu), cpu < 0 ? "over" : "under");
    }
    if (result->runs == 1)
        return;
    start_sentence(out, start);
    strbuf_printf(out, "The judge ran it %d times and took the best time.", result->runs);
    if (result->disturbed_runs)
        strbuf_printf(out, " The machine was busy in %d of the runs.", result->disturbed_runs);
}

void result_timing_to_json(const struct result *result, cJSON *json)
{
    if (!result->runs)
        return;
    cJSON *timing = cJSON_AddObjectToObject(json, "timing");
    cJSON_AddNumberToObject(timing, "runs", result->runs);
    cJSON_AddNumberToObject(timing, "disturbed_runs", result->disturbed_runs);
    json_add_rounded(timing, "delay_seconds", result->timing.delay_seconds, 3);
    json_add_rounded(timing, "speed_margin_percent", speed_margin(result), 1);
    json_add_rounded(timing, "cpu_margin_percent", cpu_margin(result), 1);
}

bool result_timing_from_json(const cJSON *json, struct result *result, struct error *error)
{
    const cJSON *timing = json_get(json, "timing");
    if (!cJSON_IsObject(timing))
        return true;
    double runs = 0, disturbed = 0, margin = 100;
    if (!json_get_number(timing, "runs", 0, INT16_MAX, &runs, error) ||
        !json_get_number(timing, "disturbed_runs", 0, INT16_MAX, &disturbed, error) ||
        !json_get_number(timing, "delay_seconds", 0, DBL_MAX, &result->timing.delay_seconds, error) ||
        !(cJSON_IsNull(json_get(timing, "cpu_margin_percent")) ||
          json_get_number(timing, "cpu_margin_percent", -DBL_MAX, 100, &margin, error)))
        return error_prefix(error, "\"timing\"");
    result->runs = (int)runs;
    result->disturbed_runs = (int)disturbed;
    if (cJSON_IsNumber(json_get(timing, "cpu_margin_percent")))
        result->timing.limit_used = fmax(1 - margin / 100, DBL_MIN);
    return true;
}
