/* tilejudge grade --dry-run. */
#pragma once

#include "judge/grading.h"

/* Prints how a submission would be built and started, and returns the exit status. */
int dry_run(const struct grading *grading, const char *path, bool json);
