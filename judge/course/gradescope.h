/* The two files of a Gradescope autograder: results.json, and submission_metadata.json. */
#pragma once

#include "judge/result/result.h"

enum {
    GRADESCOPE_METADATA_LIMIT = 64 << 20 /* bytes; it holds all earlier results too */
};

/* The object for results.json. After JE it has no score, so it is never a zero. NULL if memory ran out. */
cJSON *gradescope_results(const struct result *result);

/* From the time of the submission and the due date: the latest of the assignment's and the students' own. */
bool gradescope_days_late(const cJSON *metadata, double *days_late, struct error *error);
