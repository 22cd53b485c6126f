/* Makes an unpacked submission what its author meant, whatever machine it was packed on. */
#pragma once

#include "judge/submission/inventory.h"

/*
 * Each rescans `files` if it changed anything. Only the judge's own failures make them false.
 */

/*
 * Code with a byte order mark becomes UTF-8 with none, and scripts and build files lose their carriage
 * returns. CMake's own makefiles go.
 */
bool tidy_text(struct inventory *files, const struct languages *languages, struct error *error);

/* Removes what an earlier build left, which make would take as up to date. */
bool tidy_stale(struct inventory *files, const struct languages *languages, struct error *error);

/* Removes static and shared libraries. */
bool tidy_libraries(struct inventory *files, const struct languages *languages, struct error *error);
