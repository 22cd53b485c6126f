/*
 * The course asks for a makefile with a target `stats`, which runs the program with its weights:
 *
 *     ./threes --total=1000 --slide="load=weights.bin alpha=0" --save=stats.txt
 *
 * make itself says what that target would run, so variables, includes and conditions need no code here.
 */
#pragma once

#include "judge/build/program.h"
#include "judge/build/recipe.h"

/* Whether a makefile at the top may have the target. */
bool stats_target_may_exist(const struct inventory *files);

/*
 * Runs `make -n stats` in a box, and adds to the recipe's arguments those that the target gives the recipe's
 * command, less the ones that are the judge's to give. A makefile with no such target adds none. False with
 * JE.
 */
bool stats_target_read(const struct program *program, const char *folder, struct recipe *recipe,
                       struct result *result);
