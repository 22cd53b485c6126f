/* Tries a language for real. */
#pragma once

#include "judge/grading_options.h"

/*
 * Builds and runs the language's sample as any submission is, into an empty result. The verdict is AC if it
 * printed "ok". With a `module`, the sample is the one that imports it. The language must have that sample.
 */
void language_selftest_run(const struct languages *languages, const struct language *language,
                           const char *module, enum box_tier tier, struct result *result);
