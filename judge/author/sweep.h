/* A rubric's grades over a range of results. */
#pragma once

#include "judge/author/check.h"

/*
 * Adds a sweep to the report for each metric that the rubric names, and a warning where the rubric gives no
 * grade. The others stay as in `basis`, or at typical values if that is NULL.
 */
void sweep_rubric(const struct problem *problem, const struct metrics *basis, struct check_report *report);

/* NaN if the rubric gives none. */
double rubric_grade(const struct rubric *rubric, const struct metrics *metrics);
