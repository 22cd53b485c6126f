/* Grades a stored result again under another rubric, due time or speed limit. No program is run. */
#pragma once

#include "judge/result/result.h"

/*
 * Changes the result in memory, so a preview is a regrade that is not stored. `days_late` is NAN to keep the
 * result's own. From stored JSON: result_from_json, this, then result_to_json. Returns whether anything
 * changed, even a criterion's name, so that the result must be stored again.
 */
bool regrade_result(struct result *result, const struct rubric *rubric, double days_late);

/*
 * Gives the result the speed limit that the problem now has for its class of language. Call it before
 * regrade_result. The problem's limits must not be scaled: the result's own calibration does that. Returns
 * whether the limit changed.
 */
bool regrade_speed_limit(struct result *result, const struct problem *problem);

/* Whether two of result_grade's grades would be written differently. */
bool regrade_grades_differ(double a, double b);
