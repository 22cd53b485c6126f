/* Tells a tool that the judge's machine lacks from a submission's own failure. */
#pragma once

#include "judge/grading.h"

/*
 * Turns CE or RTE into JE if its output says that one of a language's `tools` is missing, and that language's
 * sample fails for the same tool. A submission can print anything, so only the sample is believed.
 */
void toolchain_take_blame(const struct grading *grading, struct result *result);
