/* Warns if luck, or a slower machine, could change the grade of an accepted solution. */
#pragma once

#include "judge/author/check.h"

/* Sets the attempt's luck, and adds its warnings. The result must still have its games. */
void margins_check(const struct problem *problem, struct attempt *attempt, struct string_list *warnings);
