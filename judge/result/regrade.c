#include "judge/result/regrade.h"

#include <math.h>

bool regrade_grades_differ(double a, double b)
{
    return !isnan(a) != !isnan(b) || fabs(a - b) > 0.004;
}

struct regrading regrade_result(struct result *result, const struct rubric *rubric, double days_late)
{
    struct regrading change = {.before = result_grade(result)};
    AUTO_JSON cJSON *before = result_to_json(result);
    if (!isnan(days_late))
        metrics_set(&result->metrics, METRIC_DAYS_LATE, days_late);
    result_apply_rubric(result, rubric);
    AUTO_JSON cJSON *after = result_to_json(result);
    change.after = result_grade(result);
    change.grade_changed = regrade_grades_differ(change.before, change.after);
    change.changed = !cJSON_Compare(before, after, true);
    return change;
}
