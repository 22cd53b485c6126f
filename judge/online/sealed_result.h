/* What anyone may read of a final run while its seed is secret. */
#pragma once

#include "judge/online/row.h"

/*
 * Removes the row's "secret_seed". If its "result" was played on that seed, only the verdict and the marks
 * stay, because a program can write its games, or the seed, into any text and most measurements.
 */
void seal_result(cJSON *row);
