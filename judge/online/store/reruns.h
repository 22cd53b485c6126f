/*
 * A rerun judges a submission again, for a final run or after new overrides, and its result counts at once.
 * It is a job of the kind "rejudge" that belongs to no rejudge, so nobody previews it. A submission has at
 * most one.
 */
#pragma once

#include "judge/online/store/submissions.h"

/* In SQL: whether the submission `s` has a rerun that has not ended. */
#define HAS_RERUN                                                                                            \
    "EXISTS (SELECT 1 FROM jobs WHERE subject = s.id AND kind = 'rejudge' AND rejudge_id IS NULL) "

/*
 * Call it after a change to what the submission's order says. Its running jobs start again, so that none ends
 * under the old terms. With a `version`, it also gets a rerun under that version. Not in a concurrent
 * transaction.
 */
void rerun_add(struct db *db, int64_t submission, int64_t version);
/*
 * Stores what a rerun gave, unless a tournament has graded the submission meanwhile. A final run that gives
 * JE has failed, and leaves the provisional result.
 */
void rerun_settle(struct db *db, struct new_result result);
