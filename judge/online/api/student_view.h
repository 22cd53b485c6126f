/*
 * What a student may see of a stored result. The store keeps every result whole, and staff read it whole, so
 * each route that gives a student a result or its files passes it through here.
 */
#pragma once

#include "judge/online/row.h"

/*
 * Changes holder["result"], which may be absent or null. The text of a JE is about the server and may name
 * its paths, so one fixed message takes the place of all of it. The seed is null unless `with_seed`.
 */
void student_view_result(cJSON *holder, bool with_seed);

/* Whether a student may read this output of the result, such as "build.txt". Of a JE, only the games. */
bool student_view_has_output(const cJSON *result, const char *name);
