/* Holds a submission to a problem's "languages", and this machine to its "languages" and "packages". */
#pragma once

#include "judge/grading_options.h"
#include "judge/language/language.h"

/*
 * CE unless the problem takes a submission in this language, which may be NULL. `native` is a file that shows
 * that it has native code, or NULL.
 */
bool requirements_admit(const struct grading *grading, const struct language *language, const char *native,
                        struct result *result);
/* JE unless the problem's packages for this language can be imported. A program might hide their absence. */
bool requirements_try_packages(const struct grading *grading, const struct language *language,
                               struct result *result);

/* The author's part: each name is that of a language, and one with packages has a way to try them. */
bool requirements_check_names(const struct requirements *requirements, const struct languages *languages,
                              struct error *error);
/* The machine's part, which includes knowing the names. The error says what it lacks first, and the fix. */
bool requirements_check_machine(const struct requirements *requirements, const struct languages *languages,
                                enum box_tier tier, struct error *error);
