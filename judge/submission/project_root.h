/* Which folder of a submission is the project: the one that it is built and run in. */
#pragma once

#include "judge/language/inventory.h"
#include "judge/result/result.h"
#include "validator/support/path.h"

/*
 * Moves the files that lie outside the project to its top, and rescans `files` there. `root` gets the
 * project's path from the old folder, with a slash at its end, or "". On failure the result has CE or JE.
 */
bool project_enter(struct inventory *files, const struct languages *languages, struct path *root,
                   struct result *result);

/*
 * Before project_enter: the length of the path of the deepest folder that has all the code and data. The
 * student may have run the program from there.
 */
size_t project_outer_folder(const struct inventory *files);

/*
 * Whether the files show where a program starts: a main.py, a source with a main(), or code together with a
 * makefile or a submission.json.
 */
bool project_has_start(const struct inventory *files);
