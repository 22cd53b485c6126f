/*
 * The queue. A job is added in the transaction that makes its subject, and removed in the one that stores its
 * outcome, so none is lost and none ends twice.
 *
 * Each student, rejudge and tournament has a lane: its own sequence of jobs. A job's turn is one past its
 * lane's last, and at least one past the turn now being served. Jobs run by turn, so lanes take turns however
 * many jobs each holds.
 *
 * A claim gives a lease, which the worker renews. Once a lease has run out the job waits again, and whatever
 * is sent under the old lease is refused. A job that fails or loses its lease JOB_ATTEMPTS times ends as JE.
 * A worker that lacks a language or a package of the problem gives the job back untried. For a minute, its
 * machine is offered no job of that version of the problem.
 * Claims and renewals are not synced: if a crash undoes one, the job at worst runs again.
 */
#pragma once

#include "judge/online/store/db.h"
#include "judge/online/worker/order.h"

enum {
    JOB_ATTEMPTS = 3,
    UNFIT_SECONDS = 60,
    JOB_CRASHES = 20, /* of its server that a job is forgiven: it is seldom the cause, but it could be */
};

#define REJUDGE_LANE "rejudge " /* followed by its id */

/* ---- In the caller's transaction ---- */

struct new_job {
    enum job_kind kind;
    int64_t subject; /* a submission; for a check a version; for a tournament or its batches, that one */
    int64_t problem;
    int64_t user;        /* whose lane it joins, unless it is a rejudge's or a tournament's batches */
    int64_t rejudge;     /* that it belongs to, or 0 */
    int64_t version;     /* for JOB_REJUDGE and JOB_BATCHES */
    const cJSON *detail; /* for JOB_BATCHES: the part of the round */
};

void queue_add(struct db *db, const struct new_job *job);

/* The kind of the job, if a worker whose name has this prefix holds it by this lease; otherwise -1. */
int queue_find_held(struct db *db, struct ticket ticket, const char *prefix);
/* Whether the tree is among the inputs of a running job's order. */
bool queue_job_has_input(struct db *db, int64_t job, const char *tree);

/* The API's answer; and for metrics, {"waiting", "running", "oldest"}, the last a time or null. */
cJSON *queue_view(struct db *db, int64_t course);
cJSON *queue_counts(struct db *db);

/*
 * ---- Each a transaction of its own. Where the store fails, db_state says so and nothing has changed. ----
 */

/* The next job's order (see order.h), or NULL. */
cJSON *queue_claim(struct db *db, const char *worker, double lease_seconds);

/* These are false if the lease is not, or no longer, held. */
bool queue_renew(struct db *db, struct ticket ticket, double lease_seconds, const char *step,
                 double fraction);
/* `outputs` is the stored tree of the outcome's files, or NULL if it has none. */
bool queue_finish(struct db *db, struct ticket ticket, const cJSON *outcome, const char *outputs);
bool queue_fail(struct db *db, struct ticket ticket, const char *cause);
/* Gives it back untried, as at a clean stop. */
bool queue_release(struct db *db, struct ticket ticket);

/* Fails the jobs whose leases have run out. */
void queue_expire(struct db *db);
/* Puts back the jobs of a server that is known to be dead: those of workers whose names start with `dead`. */
void queue_recover(struct db *db, const char *dead);
/* Lets every lease last this long from now, for when workers have had no way to renew them. */
void queue_extend(struct db *db, double lease_seconds);
