/*
 * Making a regrade's preview, queueing a rejudge's jobs, and applying either take too long for one
 * transaction. So they go in steps, and the rejudge's row says where the next begins. A step is a transaction
 * that runs alone. So any server may take the next one, and a crash loses only the step that it interrupts.
 *
 * The first two go submission by submission. Applying goes student by student, so nobody's grade is chosen
 * from a mixture of their old and new results. Until all are done, every grade in the problem is pending.
 */
#pragma once

#include "judge/online/store/events.h"

struct rejudge_work {
    int64_t id, version;
    bool applying, regrade;
    int64_t next;       /* the least submission, or when applying the least user, that is still to do */
    int64_t applied;    /* results so far */
    struct event event; /* with whoever applies it */
};

/* A rejudge that has a step to take now, or 0. */
int64_t rejudge_find_work(struct db *db);
/* False if it has no step left. */
bool rejudge_work_get(struct db *db, int64_t rejudge, struct rejudge_work *work);
/*
 * An {"id"} for each of the next few submissions or users. If there is none, the work is finished. Those
 * outside the scope come too, with "skip", so that no step searches for long.
 */
cJSON *rejudge_work_next(struct db *db, const struct rejudge_work *work);
void rejudge_work_save(struct db *db, const struct rejudge_work *work);
void rejudge_work_finish(struct db *db, const struct rejudge_work *work);
/* In a transaction of its own. Staff see the cause, and the step is tried again a little later. */
void rejudge_work_fail(struct db *db, int64_t rejudge, const char *cause);

void rejudge_queue_submission(struct db *db, const struct rejudge_work *work, int64_t submission);
/*
 * Makes the new results of the user's submissions current. Each author whose counted grade changes gets an
 * event. Returns a {"submission"} for each of those results whose lateness may have changed while it waited.
 */
cJSON *rejudge_apply_to_user(struct db *db, struct rejudge_work *work, int64_t user);
