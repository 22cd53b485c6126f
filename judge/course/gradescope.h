/* The two files of a Gradescope autograder: results.json, and submission_metadata.json. */
#pragma once

#include "judge/result/result.h"

enum {
    GRADESCOPE_METADATA_LIMIT = 64 << 20, /* bytes; it holds all earlier results too */
    GRADESCOPE_SPARE_MB = 256,            /* of the container, for the judge and Gradescope's own programs */
};

/* Refuses a container in which a program could run out of memory within the problem's limit. */
bool gradescope_check_memory(const struct problem *problem, double container_mb, struct error *error);

/*
 * The object for results.json. Gradescope needs "score" or "tests", so after JE it has one test that says so,
 * and no score anywhere. NULL if memory ran out.
 */
cJSON *gradescope_results(const struct result *result);

/* From the time of the submission and the due date: the latest of the assignment's and the students' own. */
bool gradescope_days_late(const cJSON *metadata, double *days_late, struct error *error);
