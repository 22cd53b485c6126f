/* A second try at a build that failed to link. */
#pragma once

#include "judge/build/build.h"

/*
 * After build_run has failed, tries again with more of the loose sources, or with no shipped libraries for a
 * build system to take as up to date. If that fails too, the first verdict stands, unless the judge is at
 * fault.
 */
bool relink(const struct program *program, const struct recipe *recipe, struct inventory *files,
            const struct languages *languages, const char *destination, struct result *result);
