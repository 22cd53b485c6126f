/*
 * The marks that staff give by hand. They are a JSON object from the name of a rubric's "by_hand" entry to a
 * number: points for a criterion, and a percentage for a penalty. An example is {"Report": 17.5, "Style":
 * 10}.
 */
#pragma once

#include "judge/result/result.h"

/*
 * Refuses a name that the rubric does not mark by hand, and a mark that is not from 0 to the entry's maximum.
 */
bool hand_marks_check(const struct rubric *rubric, const cJSON *marks, struct error *error);

/*
 * Checks the marks, replaces the result's own with a copy of them, and applies the rubric. NULL is no marks.
 * A failure leaves the result as it was. The marks are then part of the result and its JSON, so a regrade
 * keeps them. A new run makes a new result, which needs this call again.
 */
bool hand_marks_apply(struct result *result, const struct rubric *rubric, const cJSON *marks,
                      struct error *error);
