/*
 * The time that a program takes whatever the number of games, such as for loading weights. It does not count
 * against the speed.
 *
 * A short run and the graded run give that time and the time for each move. But a program sees --total, and
 * could waste time in the short run to make its real work look like start-up. So where that would change the
 * grade, the short run is believed only for a tenth of the time. A program that needs more is run again with
 * so many games that its start-up should be a tenth, and the speed is taken from that run.
 */
#pragma once

#include "judge/kinds/record/run.h"

/* Corrects the speed among the metrics of an accepted result. The judge's own failure is JE. */
void startup_discount(const struct grading *grading, const struct program *program, struct record_seed seed,
                      const struct record_run *brief, const struct record_run *graded, struct result *result);
