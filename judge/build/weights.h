/*
 * Weights that were handed in and not loaded. The player is then untrained, and is accepted with a low grade
 * that nobody expects. The judge takes every large data file for weights, and the box watches whether the
 * program opens any of them.
 */
#pragma once

#include "judge/build/program.h"

/* Lists them in the program, under all their names. Its folder must be complete. */
bool weights_find(struct program *program, const struct inventory *built, const struct languages *languages,
                  struct error *error);

/*
 * After all runs: warns and sets `unloaded_weights` if the result is AC and no run opened any of `weights`.
 */
void weights_report(struct result *result, const struct string_list *weights);

/* After all runs: if the result is RTE and an argument has load=FILE, says so if FILE was not handed in. */
void weights_report_missing(struct result *result, const struct program *program);
