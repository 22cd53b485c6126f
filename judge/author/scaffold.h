/* A new problem, which passes `problem check` without any change. */
#pragma once

#include "judge/problem/problem.h"
#include "judge/submission/bundle.h"

struct scaffold {
    const struct kind *kind;
    const struct rules *rules;
    bool builtin; /* the rules are written by their name, not in full */
    const char *name, *title;
    const char *function; /* FILE.NAME, for a problem with a "call"; or NULL */
};

/*
 * Into an empty bundle. Built-in agents play a few games, which takes up to a second or two, to fit the
 * rubric and the solutions' ranges to the rules. Call bundle_free either way.
 */
bool scaffold_make(const struct scaffold *scaffold, struct bundle *bundle, struct error *error);
