/* The catalogue of known mistakes. */
#pragma once

#include "validator/diagnose/variant.h"
#include "validator/support/strbuf.h"

struct mistake {
    const char *advice; /* whole sentences. A form may put its own in front. */
    unsigned games;     /* bit g for each game that it can be made in; 0 for all */
    unsigned faults;    /* bit k for each kind of fault that it can cause; 0 for all */
    unsigned quirks;
    unsigned not_with; /* quirks together with which it would excuse almost anything */
    unsigned line;     /* its quirks of a line. Such a mistake may hold in only some directions or lines. */
    /*
     * For a mistake that changes the rule set, or has several forms: gives `variant` form number `form`.
     * False if that form does not apply.
     */
    bool (*shape)(struct variant *variant, int form, struct strbuf *advice);
    int forms;       /* 0 means 1 */
    int least_games; /* if it takes more faulty games than usual to prove it */
    bool lenient;    /* it only allows more, so it is named only if no exact mistake fits */
    bool habit;      /* it would show in most games, so a few faulty ones do not prove it */
    bool loose;      /* it would excuse stray damage too, so the proof takes several games and many moves */
    bool alone;      /* it is never one of several */
    bool other_game; /* it says that the log is of other rules, so it cannot help to choose them */
    bool narrows;    /* it can leave every move legal, and only take away chance */
    bool only_narrows;
    /* It excuses every fault of its kind, so the tiles must also be spread as it predicts. */
    enum {
        PREDICTS_NOTHING,
        PREDICTS_INDEPENDENT_TILES,
        PREDICTS_EVEN_CELLS,
    } predicts;
};

static inline int mistake_forms(const struct mistake *mistake)
{
    return mistake->forms ? mistake->forms : 1;
}

/* Of two lenient mistakes that fit, the earlier is named. Ends with one that has no advice. */
extern const struct mistake mistakes[];

enum {
    ALL_FOUR = 15
};

/* Where a mistake holds: bit d for each direction, and bit i for each row or column. */
struct scope {
    uint8_t directions, lines;
};

#define EVERYWHERE ((struct scope){ALL_FOUR, ALL_FOUR})

static inline bool scope_is_everywhere(struct scope scope)
{
    return scope.directions == ALL_FOUR && scope.lines == ALL_FOUR;
}

/* A mistake as one program makes it. */
struct bug {
    const struct mistake *mistake;
    int form;
    struct scope scope;
};

/* Gives the variant the bug, and adds its advice unless that is NULL. False if it cannot have that bug. */
bool bug_apply(const struct bug *bug, struct variant *variant, struct strbuf *advice);
