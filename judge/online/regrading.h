/* New results from stored ones, under another rubric, speed limit or due time. Nothing is run. */
#pragma once

#include "judge/online/home.h"
#include "judge/online/store/events.h"
#include "judge/online/versions.h"

/* In the caller's transaction: adds the submission's result to the regrade, whose version this is. */
bool regrade_preview(struct db *db, int64_t regrade, const struct open_version *version, int64_t submission,
                     struct error *error);

/*
 * In the caller's transaction: each of the user's results whose lateness has changed gets a new, current one.
 */
bool regrade_lateness(const struct home *home, struct db *db, int64_t problem, int64_t user,
                      struct error *error);
/*
 * The same for each {"submission"} of a tournament or a rejudge that has just been applied. An
 * extension may have been given while its result waited. It leaves the last version that it needed in `open`.
 */
bool regrade_applied(const struct home *home, struct db *db, const cJSON *applied, struct event event,
                     struct open_version *open, struct error *error);

/*
 * For a submission that has a tournament's grade: the result of its own run, with its lateness now and any
 * regrade that was applied since. The version that grades it is left in `open`. NULL after an error.
 */
cJSON *regrade_own_result(const struct home *home, struct db *db, int64_t id, struct open_version *open,
                          struct error *error);
