/*
 * Rejudges and regrades. Their results wait beside the current ones until they are applied. One that is JE
 * replaces nothing, and nor does one whose submission has had another result since, unless for an extension.
 */
#pragma once

#include "judge/online/store/events.h"

enum rejudge_scope {
    REJUDGE_ALL,
    REJUDGE_COUNTED,
    REJUDGE_FAILED,
};

extern const char *const rejudge_scope_names[]; /* ends with NULL */

struct new_rejudge {
    int64_t problem, version, author;
    enum rejudge_scope scope;
    int64_t only; /* one submission, or 0 */
    bool regrade; /* it runs no program. Only a regrade takes a submission that has a tournament's grade. */
};

/* The submissions that it would take. Measuring reads them all, so do it before the transaction. */
struct rejudge_extent {
    int64_t count, first, last;
};

struct rejudge_extent rejudge_measure(struct db *db, const struct new_rejudge *rejudge);
/* Adds it, with all its steps still to take (rejudge_steps.h). 0 if the extent is empty. */
int64_t rejudge_add(struct db *db, const struct new_rejudge *rejudge, struct rejudge_extent extent);

/* The API's RejudgeSummary, and its Rejudge. */
cJSON *rejudge_summary(struct db *db, int64_t rejudge);
cJSON *rejudge_view(struct db *db, int64_t rejudge);
cJSON *rejudges_list(struct db *db, int64_t course);

/* Why an open one may no longer be applied, such as "The due time has changed". NULL if it may. */
const char *rejudge_outdated(struct db *db, int64_t rejudge);

/* The results of an open one that will replace nothing, as their submissions have had others since. */
int64_t rejudge_count_stale(struct db *db, int64_t rejudge);

/* Whether one is being applied to the problem. Only one may be at a time. */
bool rejudge_is_half_applied(struct db *db, int64_t problem);
/* For one that is ready; its steps do the rest (rejudge_steps.h). False if it was applied or discarded. */
bool rejudge_begin_applying(struct db *db, int64_t rejudge, int64_t actor);
/* False if it was applied or discarded. */
bool rejudge_discard(struct db *db, int64_t rejudge);
