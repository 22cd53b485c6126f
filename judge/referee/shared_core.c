#include "judge/referee/shared_core.h"

#include <math.h>

#include "validator/support/seconds.h"

#define REVIEW_SECONDS 0.025
#define LONGEST_BATCH 0.01 /* seconds; beside this, a waking is nothing */
#define LEAST_SHARE 0.7    /* of the core's time; two gradings on one core get a half each */
#define LONGEST_PAUSE 2.0

static bool join(struct shared_core *core, struct box *box)
{
    const int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof core->cores, &core->cores) != 0)
        return false;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(here, &one);
    core->sharing = sched_setaffinity(0, sizeof one, &one) == 0;
    return core->sharing && box_set_cores(box, &one);
}

void shared_core_leave(struct shared_core *core, struct box *box)
{
    if (!core->sharing)
        return;
    core->sharing = false;
    sched_setaffinity(0, sizeof core->cores, &core->cores);
    if (box)
        box_set_cores(box, &core->cores);
}

void shared_core_review(struct shared_core *core, struct box *box)
{
    const double now = seconds_now(), elapsed = now - core->reviewed_at;
    if (elapsed < REVIEW_SECONDS)
        return;
    const double cpu = box_cpu_seconds(box) + seconds_of_clock(CLOCK_THREAD_CPUTIME_ID);
    const bool suits = elapsed <= (double)core->batches * LONGEST_BATCH && box_tasks(box) == 1;
    bool failed = false;
    if (core->sharing) {
        failed = !suits || cpu - core->cpu_seconds < LEAST_SHARE * elapsed;
        core->pause = failed ? core->pause : core->pause / 2;
    } else if (suits && now >= core->next_try) {
        failed = !join(core, box);
    }
    if (failed) {
        shared_core_leave(core, box);
        core->pause = fmin(2 * core->pause + REVIEW_SECONDS, LONGEST_PAUSE);
        core->next_try = now + core->pause;
    }
    core->reviewed_at = now;
    core->cpu_seconds = cpu;
    core->batches = 0;
}
