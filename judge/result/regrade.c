#include "judge/result/regrade.h"

#include <math.h>

#include "validator/support/suggest.h"

bool regrade_grades_differ(double a, double b)
{
    return !isnan(a) != !isnan(b) || fabs(a - b) > 0.004;
}

bool regrade_result(struct result *result, const struct rubric *rubric, double days_late)
{
    AUTO_JSON cJSON *before = result_to_json(result);
    if (!isnan(days_late))
        metrics_set(&result->metrics, METRIC_DAYS_LATE, days_late);
    result_apply_rubric(result, rubric);
    AUTO_JSON cJSON *after = result_to_json(result);
    return !cJSON_Compare(before, after, true);
}

bool regrade_speed_limit(struct result *result, const struct problem *problem)
{
    struct metrics *metrics = &result->metrics;
    const int class = suggest_find(strbuf_text(&result->language_class), language_class_names);
    if (class < 0) /* nothing was built */
        return false;
    const bool had_limit = metrics_have(metrics, METRIC_SPEED_LIMIT);
    if (problem->scope.missing[METRIC_SPEED_LIMIT]) {
        metrics->measured &= ~METRIC_BIT(METRIC_SPEED_LIMIT);
        metrics->value[METRIC_SPEED_LIMIT] = 0;
        return had_limit;
    }
    const double limit = problem->limits[class].moves_per_second * calibration_factor(result->calibration);
    /* JSON may have rounded the last digit of the stored limit. */
    if (had_limit && fabs(metrics->value[METRIC_SPEED_LIMIT] - limit) <= limit * 1e-12)
        return false;
    metrics_set(metrics, METRIC_SPEED_LIMIT, limit);
    return true;
}
