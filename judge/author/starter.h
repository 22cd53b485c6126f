/*
 * The program that a student starts from. It is written for the problem's kind and rules from one set of
 * templates, unless the problem has a `starter` folder of its own. Any number of threads may call these.
 */
#pragma once

#include "judge/author/statement.h"
#include "judge/submission/bundle.h"

/* The language of a `starter` folder that has no folder for any language. */
#define STARTER_OWN "own"

/* Whether the problem has a `starter` folder, and so offers only what is there. */
bool starter_is_own(const struct problem *problem);

/* Adds the languages in which this problem has a starter. Only one with its own checker can have none. */
void starter_languages(const struct problem *problem, struct string_list *languages);

/*
 * Into an empty bundle, with the statement as statement.md. `language` may be untrusted text: one that the
 * problem does not offer is an error. Call bundle_free either way.
 */
bool starter_make(const struct problem *problem, const char *language, struct bundle *bundle,
                  struct error *error);

/* For the base of an author's solution. It includes the environment, even if students must write that. */
bool starter_make_whole(const struct problem *problem, const char *language, struct bundle *bundle,
                        struct error *error);
