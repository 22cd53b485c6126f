#include "judge/result/timing.h"

#include <math.h>
#include <unistd.h>

/* A run is disturbed if it waited for over this share of its CPU time, and for longer than a turn or two. */
static const double QUIET_SHARE = 0.25, QUIET_SECONDS = 0.005;
/* Bounds, not estimates: for sharing a core's units and caches, and for refilling caches after a switch. */
static const double SHARING_SLOWDOWN = 2, SWITCH_SECONDS = 100e-6;

void timing_add_report(struct run_times *timing, const struct box_report *report)
{
    timing->cpu_seconds += report->cpu_seconds;
    timing->delay_seconds += report->delay.seconds;
    timing->switches += (double)report->delay.switches;
    timing->starved |= report->starved;
}

void timing_merge(struct run_times *timing, const struct run_times *other)
{
    timing->cpu_seconds += other->cpu_seconds;
    timing->delay_seconds += other->delay_seconds;
    timing->switches += other->switches;
    timing->limit_used = fmax(timing->limit_used, other->limit_used);
    timing->starved |= other->starved;
}

void timing_note_limit(struct run_times *timing, double used, double limit)
{
    if (limit > 0)
        timing->limit_used = fmax(timing->limit_used, used / limit);
}

double timing_slowdown(const struct run_times *timing)
{
    if (timing->delay_seconds <= fmax(QUIET_SHARE * timing->cpu_seconds, QUIET_SECONDS))
        return 1;
    const double work = timing->cpu_seconds - SWITCH_SECONDS * timing->switches;
    return work > 0 ? fmin(SHARING_SLOWDOWN * timing->cpu_seconds / work, TIMING_MOST_SLOWDOWN)
                    : TIMING_MOST_SLOWDOWN;
}

void timing_stretch_limits(struct limits *limits, double stretch)
{
    limits->cpu_seconds *= stretch;
    limits->wall_seconds *= stretch;
    limits->startup_seconds *= stretch;
}

struct measured_run timing_measure(const struct run_times *timing)
{
    return (struct measured_run){.slowdown = timing_slowdown(timing),
                                 .limit_used = timing->limit_used,
                                 .starved = timing->starved,
                                 .shortfall = INFINITY,
                                 .cost = timing->cpu_seconds};
}

static enum run_rank rank_of(struct measured_run run, double stretch)
{
    if (run.starved)
        return RUN_STARVED;
    if (run.limit_used * stretch >= 1)
        return RUN_OVER_LIMIT;
    return run.failed ? RUN_FAILED : RUN_IN_TIME;
}

/* True if the run proves that the program is too slow for the limit. */
static bool add_overrun(struct run_series *series, struct measured_run run, double doubt)
{
    if (run.limit_used < 1) {
        const double used = run.limit_used * series->stretch;
        series->limit_used = series->ended_late ? fmin(series->limit_used, used) : used;
        series->ended_late = true;
    } else if (!series->ended_late) {
        series->limit_used = fmax(series->limit_used, series->stretch);
    }
    const double shown = series->ended_late ? series->limit_used : series->stretch;
    /* The next run's doubt will be a little different. */
    series->stretch = fmax(series->stretch, run.slowdown * TIMING_NEAR);
    return shown >= doubt;
}

bool run_series_add(struct run_series *series, struct measured_run run)
{
    const enum run_rank rank = rank_of(run, series->stretch);
    const bool quiet = !run.starved && run.slowdown <= 1;
    const double doubt = fmax(TIMING_NEAR, run.slowdown);
    const bool keep =
        rank > series->rank || (rank == RUN_IN_TIME && (run.cost < series->cost || isinf(run.shortfall)));
    if (rank > series->rank) {
        series->quiet_runs = 0;
        series->least_doubt = INFINITY;
    }
    if (keep) {
        series->rank = rank;
        series->shortfall = run.shortfall;
        series->cost = run.cost;
        series->limit_used = rank == RUN_OVER_LIMIT ? 1 : run.limit_used * series->stretch;
    }
    series->runs++;
    series->disturbed_runs += !quiet;
    series->quiet_runs += quiet && rank != RUN_FAILED;
    if (rank == RUN_IN_TIME)
        series->least_doubt = fmin(series->least_doubt, doubt);

    bool proven = series->rank == RUN_FAILED;
    if (series->rank == RUN_IN_TIME)
        proven = series->shortfall >= series->least_doubt;
    else if (series->rank == RUN_OVER_LIMIT && rank == RUN_OVER_LIMIT)
        proven = add_overrun(series, run, doubt);
    if (proven || series->quiet_runs >= TIMING_NEAR_RUNS)
        series->state = SERIES_SETTLED;
    else if (series->runs >= TIMING_MOST_RUNS)
        series->state = series->quiet_runs ? SERIES_SETTLED : SERIES_TOO_BUSY;
    return keep;
}

bool run_series_again(const struct run_series *series)
{
    if (series->state == SERIES_OPEN && series->disturbed_runs > 1)
        sleep((unsigned)series->disturbed_runs - 1);
    return series->state == SERIES_OPEN;
}
