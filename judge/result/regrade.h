/* A kept result under another rubric, or another due time. Nothing is run. */
#pragma once

#include "judge/result/result.h"

struct regrading {
    double before, after; /* the grade; NAN after JE */
    bool grade_changed;
    bool changed; /* anything did, if only a criterion's name: the result must be stored again */
};

/*
 * Changes the result in memory, so a preview is a regrade that is not stored. `days_late` is NAN to keep the
 * result's own. From stored JSON: result_from_json, this, then result_to_json.
 */
struct regrading regrade_result(struct result *result, const struct rubric *rubric, double days_late);

/* Whether two of result_grade's grades would be written differently. */
bool regrade_grades_differ(double a, double b);
