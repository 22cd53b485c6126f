/* Runs a submission's build in a box. */
#pragma once

#include "judge/build/program.h"
#include "judge/build/recipe.h"

/*
 * Gives the program the mounts and environment of each language it uses, for its limits. False, with JE, if a
 * mount is gone.
 */
bool build_gather_tools(struct program *program, const struct recipe *recipe, const struct inventory *files,
                        struct result *result);

/* Builds from `source` into the new folder `destination`. False with CE or JE. */
bool build_run(const struct program *program, const struct recipe *recipe, const char *source,
               const char *destination, struct result *result);
