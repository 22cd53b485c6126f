/* A rubric, and the marks that it gives for a run's metrics. docs/problems.md describes rubric.json. */
#pragma once

#include "judge/problem/formula.h"

enum {
    RUBRIC_FORMAT = 1,
    RUBRIC_LINE_LIMIT = 32, /* criteria, and again penalties */
    RUBRIC_FORMULA_LIMIT = 3 * RUBRIC_LINE_LIMIT,
    RUBRIC_HAND_LIMIT = 2 * RUBRIC_LINE_LIMIT,
    RUBRIC_NAME_SIZE = 128,
};

struct criterion {
    char name[RUBRIC_NAME_SIZE];
    struct formula *points; /* NULL if it is marked by hand */
    double max;             /* INFINITY for a bonus with none */
    bool bonus, by_hand;
};

struct penalty {
    char name[RUBRIC_NAME_SIZE];
    struct formula *when, *percent; /* NULL if it is marked by hand */
    double max;                     /* the largest percentage that staff may give */
    bool by_hand;
};

struct rubric {
    struct criterion criteria[RUBRIC_LINE_LIMIT];
    struct penalty penalties[RUBRIC_LINE_LIMIT];
    size_t criterion_count, penalty_count;
    double cap; /* INFINITY for none */
};

/* Call rubric_free whether or not it succeeds. */
bool rubric_from_json(const cJSON *json, const struct formula_scope *scope, struct rubric *rubric,
                      struct error *error);
void rubric_free(struct rubric *rubric);

/* Lists all its formulas, and returns their number. */
size_t rubric_formulas(const struct rubric *rubric, const struct formula *formulas[RUBRIC_FORMULA_LIMIT]);
/* The METRIC_BITs of all that it names. */
unsigned rubric_uses(const struct rubric *rubric);

/* A criterion or a penalty that staff mark by hand. */
struct hand_entry {
    const char *name; /* the rubric's */
    double max;       /* points, or for a penalty, percent */
    bool penalty;
};

/* Lists them, and returns their number. */
size_t rubric_hand_entries(const struct rubric *rubric, struct hand_entry entries[RUBRIC_HAND_LIMIT]);

#define NOT_MARKED_YET "not marked yet"

struct mark {
    char name[RUBRIC_NAME_SIZE];
    double points;  /* earned by a criterion, or taken by a penalty */
    double max;     /* criteria only */
    double percent; /* penalties only */
    bool bonus, by_hand;
    bool unmarked; /* a criterion that waits for its mark by hand, and earns nothing until then */
    char unmeasured[METRIC_NAME_SIZE]; /* a metric that it names and the run lacks; it then earns or takes
                                          nothing */
};

/* A rubric as applied. Plain data: it outlives the rubric, and is copied by assignment. */
struct marks {
    struct mark criteria[RUBRIC_LINE_LIMIT];
    struct mark penalties[RUBRIC_LINE_LIMIT]; /* those that applied, and those that are unmeasured */
    size_t criterion_count, penalty_count;
    double full;   /* full marks: no bonus counts, and the cap does */
    double capped; /* points lost to the cap */
    double grade;  /* to two decimals; all else is unrounded */
};

/* Whether a criterion is unmarked, so that the grade is not final. */
bool marks_pending(const struct marks *marks);

/* Every criterion at 0. */
void rubric_zero(const struct rubric *rubric, struct marks *marks);

/* False, naming the formula, if one gives no number. That is the judge's failure. */
bool rubric_apply(const struct rubric *rubric, const struct metrics *metrics, struct marks *marks,
                  struct error *error);

/*
 * The same with marks by hand (see judge/result/hand_marks.h), which may be NULL. A run that was not
 * `accepted` earns only those.
 */
bool rubric_apply_marked(const struct rubric *rubric, const struct metrics *metrics, bool accepted,
                         const cJSON *hand_marks, struct marks *marks, struct error *error);
