/*
 * The one rule for when a measured time counts. docs/grading.md, "A busy machine", has it for users.
 *
 * Waiting for a core is left out of the limits of wall time, in the sandbox and in link.c. CPU time is
 * harder: a run that shares its core also uses more of it, by an amount that cannot be measured, only
 * bounded. So a run that loses by time is repeated until that loss is beyond doubt:
 *
 *     struct run_series series = RUN_SERIES_INIT;
 *     do {
 *         run, with the limits of time multiplied by series.stretch;
 *         if (run_series_add(&series, what was measured))
 *             keep this run in place of the one before;
 *     } while (run_series_again(&series));
 *     if (series.state == SERIES_TOO_BUSY)
 *         JE;
 */
#pragma once

#include "judge/problem/limits.h"
#include "sandbox/box.h"

#define TIMING_NEAR 1.1 /* a time within this factor of a limit is measured again */
#define TIMING_MOST_SLOWDOWN 5.0
#define TIMING_TOO_BUSY                                                                                      \
    "The machine was too busy to measure the time: other work kept taking the program's core. Try again "    \
    "when the machine is quieter, or with fewer jobs at once."

enum {
    TIMING_NEAR_RUNS = 3, /* undisturbed runs of a program that is near a limit */
    TIMING_MOST_RUNS = 4,
};

/* Of all the boxes whose time is judged in one run of a program. Zeroed when empty. */
struct run_times {
    double cpu_seconds, delay_seconds, switches;
    double
        limit_used; /* the largest share that it used of a limit of CPU time; 1 or more if it reached one */
    bool starved;   /* it was stopped because it could hardly get a core */
};

void timing_add_report(struct run_times *timing, const struct box_report *report);
void timing_merge(struct run_times *timing, const struct run_times *other);
void timing_note_limit(struct run_times *timing, double used, double limit);
/* By what factor other work may have raised its CPU time: 1 if it had its core. */
double timing_slowdown(const struct run_times *timing);
void timing_stretch_limits(struct limits *limits, double stretch);

struct measured_run {
    double slowdown, limit_used; /* as above; limit_used is of the stretched limits */
    bool starved;
    bool failed; /* with a verdict that is not about time */
    double
        shortfall; /* how many times faster it had to be for a higher grade; INFINITY if that gains nothing */
    double cost;   /* of two runs within the limits, the one with the lower cost is kept */
};

/* For a run in which only the limits matter. The caller may then set the last three fields. */
struct measured_run timing_measure(const struct run_times *timing);

enum series_state {
    SERIES_OPEN,
    SERIES_SETTLED,
    SERIES_TOO_BUSY,
};

/* From worst to best. */
enum run_rank {
    RUN_NONE,
    RUN_STARVED,
    RUN_OVER_LIMIT,
    RUN_FAILED,
    RUN_IN_TIME,
};

struct run_series {
    enum series_state state;
    double
        stretch; /* for the next run. A run that was stopped at its limit does not show how far off it was */
    int runs, disturbed_runs;

    enum run_rank rank; /* of the run that is kept, as are the next two */
    double shortfall, cost;
    double limit_used; /* of the real limits, by the kept run; or by the best that ended, if all were over */

    int quiet_runs;     /* since the rank last rose */
    double least_doubt; /* of the runs in time */
    bool ended_late;    /* a stretched run has ended by itself, past the real limit */
};

#define RUN_SERIES_INIT ((struct run_series){.stretch = 1})

/* Takes in the next run and decides the state. True if the run is the best so far. A stretched run is never
 * kept if it passed the real limits. */
bool run_series_add(struct run_series *series, struct measured_run run);
/* Whether another run is due. If runs keep being disturbed, it first waits a second or two for the load to
 * pass. */
bool run_series_again(const struct run_series *series);
