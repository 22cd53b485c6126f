/* Removes the traces of the machine that a submission was packed on. */
#pragma once

#include "judge/language/inventory.h"

/*
 * Each rescans `files` if it changed anything. Only the judge's own failures make them false.
 */

/*
 * Code with a byte order mark becomes UTF-8 with none, and scripts and build files lose their carriage
 * returns. CMake's own makefiles go.
 */
bool normalize_text(struct inventory *files, const struct languages *languages, struct error *error);

/* Removes what an earlier build left, which make would take as up to date. */
bool normalize_remove_stale(struct inventory *files, const struct languages *languages, struct error *error);

/* Removes the reports that no build file names. This and the next leave a project with no code as it is. */
bool normalize_remove_reports(struct inventory *files, const struct languages *languages,
                              struct error *error);
/* Removes all documents, and programs for other systems. */
bool normalize_remove_documents(struct inventory *files, const struct languages *languages,
                                struct error *error);

/*
 * Gives a file a second name inside `folder`, and makes its folders. If the name is taken, it does nothing.
 */
bool normalize_link(const char *file, const char *folder, const char *name, struct error *error);
