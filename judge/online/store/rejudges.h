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
};

/* Adds it and its jobs. A tournament's results are not run again. 0 if there is nothing to run. */
int64_t rejudge_add(struct db *db, const struct new_rejudge *rejudge);
/*
 * Adds it, and gives an {"id"} for each submission to which the caller must add a result. 0 if there is none.
 */
int64_t regrade_add(struct db *db, const struct new_rejudge *regrade, cJSON **submissions);

/* The API's RejudgeSummary, and its Rejudge. */
cJSON *rejudge_summary(struct db *db, int64_t rejudge);
cJSON *rejudge_view(struct db *db, int64_t rejudge);
cJSON *rejudges_list(struct db *db, int64_t course);

/* Why an open one may no longer be applied, such as "The due time has changed". NULL if it may. */
const char *rejudge_outdated(struct db *db, int64_t rejudge);

/* The results of an open one that will replace nothing, as their submissions have had others since. */
int64_t rejudge_count_stale(struct db *db, int64_t rejudge);
/* Once it is applied: a {"submission", "user_id"} for each result whose lateness may have changed. */
cJSON *rejudge_extended(struct db *db, int64_t rejudge);

/* False unless it is ready. Each student whose counted grade changes gets an event. */
bool rejudge_apply(struct db *db, int64_t rejudge, const struct event *event);
/* False if it was applied or discarded. */
bool rejudge_discard(struct db *db, int64_t rejudge);
