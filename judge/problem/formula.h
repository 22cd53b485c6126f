/* A rubric's formulas. docs/problems.md describes the language. */
#pragma once

#include "judge/problem/metrics.h"

enum {
    FORMULA_LENGTH_LIMIT = 1000, /* bytes */
    FORMULA_DEPTH_LIMIT = 50,    /* brackets, calls and signs inside each other */
};

/* What the formulas of one problem may name. */
struct formula_scope {
    enum game game;               /* whose tiles reach() takes */
    const char *missing[METRICS]; /* NULL for a metric that is supplied; else why it is not */
    struct metric_declarations named;
    bool any_name; /* for a rubric that was checked before: a name that is not built in is a named metric */
};

struct formula;

/* An error starts with the column. The caller frees the result with free(). */
struct formula *formula_parse(const char *text, const struct formula_scope *scope, struct error *error);

const char *formula_text(const struct formula *formula);
/* The METRIC_BITs of what it names. All of them must be measured before it is evaluated. */
unsigned formula_uses(const struct formula *formula);

/* Whether it uses the named metric of this name. */
bool formula_names(const struct formula *formula, const char *name);
/* The name of a metric that it uses and the run lacks, or NULL. */
const char *formula_lacks(const struct formula *formula, const struct metrics *metrics);
/* Whether this word is an operator, a function or a built-in metric. */
bool formula_reserves(const char *name);

/* True is 1 and false is 0. NaN, once it arises, is never lost, except in the branch that if() leaves. */
double formula_evaluate(const struct formula *formula, const struct metrics *metrics);

/* Whether a value counts as true: it is not 0, rounding errors aside. */
bool formula_is_true(double value);

/* round(value, digits) as formulas have it: halves go away from zero, and rounding errors do not count. */
double formula_round(double value, double digits);
