/*
 * Final runs take the luck out of submitting often. In a problem that has them, a submission is first judged
 * on a seed of its own, and that grade is provisional. Later the one that counts is run once more, on the
 * class's seed, and the student's other submissions so far are passed over: their luck no longer counts.
 *
 * A student's run starts at their due time, at their closing time, and when the instructor asks; never
 * because they submit. So late work gets one run, however many submissions it takes.
 *
 * The class's seed is drawn for the first run. It and its games are secret from everyone until the instructor
 * releases them, and a run after that draws a new one.
 */
#pragma once

#include "judge/online/store/events.h"

/* In SQL, for the submission `s` to the problem `p`. */
#define IS_PROVISIONAL                                                                                       \
    "(p.final_run = 1 AND s.ranked = 0 AND s.verdict <> 'JE' AND COALESCE(s.final_run, '') <> 'done') "
#define HAS_SECRET_SEED "(s.seed = p.final_seed) "

/* ---- In transactions of their own ---- */

/* Starts the runs whose time has come. */
void final_runs_start_due(struct db *db);
/*
 * Starts a run for all work so far in the event's problem, and again for each that failed. A student whose
 * extension has not ended waits for it. If this is interrupted, final_runs_start_due starts the first runs.
 */
void final_runs_ask(struct db *db, const struct event *event);

/* ---- In the caller's transaction ---- */

/* Whether any has started. */
bool final_runs_exist(struct db *db, int64_t problem);
/* The API's FinalRun. */
cJSON *final_runs_view(struct db *db, int64_t problem);
/* Ends the secrecy. First check that the view has no "cannot_release". */
void final_runs_release(struct db *db, const struct event *event);

/*
 * After a change to the terms by which submissions were passed over: those made after this time compete
 * again. A `user` of 0 is everyone. If there were any, the caller refreshes the standings.
 */
bool final_runs_reconsider(struct db *db, int64_t problem, int64_t user, int64_t after);
