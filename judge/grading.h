/*
 * Grading always has the same steps: submission, built program, games, metrics, rubric, result. Nothing here
 * prints, and any number of threads may grade at once, with one struct grading or several.
 */
#pragma once

#include "judge/grading_options.h"

struct submission;

/*
 * Grades a folder, a source file, an archive or "builtin:AGENT" into an empty result. False only if there is
 * nothing to judge: no such submission, or one that this kind of problem does not take. Every other failure,
 * the judge's too, is a verdict. Call result_free either way.
 */
bool grade_submission(const struct grading *grading, const char *submission, struct result *result,
                      struct error *error);

/*
 * The same for a submission that submission_open has opened, which it uses up. `result` is the one that was
 * given to submission_open: if that failed, its verdict is kept. `name` is what the result calls it.
 */
void grade_opened(const struct grading *grading, struct submission *submission, const char *name,
                  struct result *result);

/* Grades the log in `fd` alone. False if it is no log or the problem has no games. `name` is for messages. */
bool grade_log(const struct grading *grading, int fd, const char *name, struct result *result,
               struct error *error);

/*
 * False, with the command to run in the error, if the problem needs `tilejudge prepare` first. Until then
 * every submission gets JE, so ask before grading many.
 */
bool grading_check_prepared(const struct problem *problem, struct error *error);

/* ---- For callers that run the steps themselves, as a tournament does ---- */

/* False if there is nothing to judge, as in grade_submission. */
bool grading_check_submission(const struct problem *problem, const char *submission, struct error *error);

/* Starts an empty result: the names, the seed and days_late. End it with result_apply_rubric. */
bool grading_begin(const struct grading *grading, const char *submission, struct result *result);
