/* The result of an online submission, for whoever shows it away from the site. */
#pragma once

#include "judge/online/row.h"
#include "judge/result/result.h"

/* Reads the result in the API's Submission. It gets a warning if its grade is not final yet. */
bool submission_result(const cJSON *submission, struct result *result, struct error *error);
