/* What no box may read, for box_spec's `hidden`. It matters where they lie under /usr or in a mount. */
#pragma once

#include "judge/grading_options.h"

/*
 * Adds the judge's own programs, the problems shipped with them, and the folder that holds both. Also adds
 * installed copies of its library and its Python package.
 */
void hidden_paths_of_installation(struct string_list *hidden);

/* Adds those, the grading's `hidden`, $TMPDIR, and the problem and the submission's parts with their
 * neighbours. */
void hidden_paths_of_grading(struct string_list *hidden, const struct grading *grading,
                             const struct string_list *parts);
