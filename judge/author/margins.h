/* How near an accepted solution came to another grade: by luck, or on another machine. */
#pragma once

#include "judge/author/check.h"

/* Sets the attempt's luck, and adds its warnings. The result must still have its games. */
void margins_examine(const struct problem *problem, struct attempt *attempt, struct string_list *warnings);
