/* The catalogue of known mistakes. */
#pragma once

#include "validator/diagnose/variant.h"
#include "validator/support/strbuf.h"

struct mistake {
    const char *advice; /* whole sentences. A form may put its own in front. */
    unsigned games;     /* bit g for each game that it can be made in; 0 for all */
    struct variant quirks;
    /*
     * For a mistake that changes the rule set, or has several forms: turns `variant`, which starts as the
     * right rules with `quirks`, into form number `form`. False if that form does not apply.
     */
    bool (*shape)(struct variant *variant, int form, struct strbuf *advice);
    int forms;    /* 0 means 1 */
    bool lenient; /* it only allows more, so it is named only if no exact mistake fits */
    bool habit;   /* it would show in most games, so a few faulty ones do not prove it */
    bool loose;   /* it would excuse stray damage too, so the proof takes several games and many moves */
    bool alone;   /* it is never half of a pair */
    /* It is about which tiles come, so it can be the second of a pair. It has a `shape` and no `quirks`. */
    bool of_supply;
};

static inline int mistake_forms(const struct mistake *mistake)
{
    return mistake->forms ? mistake->forms : 1;
}

/* Of two lenient mistakes that fit, the earlier is named. Ends with one that has no advice. */
extern const struct mistake mistakes[];
