/* Games among the files of a built program, which it could copy in place of playing. */
#pragma once

#include "judge/kinds/record/run.h"

/*
 * Each of these adds paths from the program's folder to `paths`. They are false only if the judge failed, and
 * the result then has JE.
 */

/* Finds the logs of the problem's game: plain, compressed, or in an archive that holds nothing else. */
bool stored_games_find_logs(const struct grading *grading, const struct program *program,
                            struct string_list *paths, struct result *result);

/*
 * Finds the files of any kind in which many of the run's games stand exactly as the run wrote them. One
 * example in a comment is not enough.
 */
bool stored_games_find_verbatim(const struct grading *grading, const struct program *program,
                                const struct record_run *run, struct string_list *paths,
                                struct result *result);

/* Moves these files out of the program's folder, or with `back`, into it again. */
bool stored_games_move(const struct program *program, const struct string_list *paths, bool back,
                       struct result *result);
