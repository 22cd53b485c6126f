/*
 * Keeps a quick program on the referee's core. Left alone, the kernel wakes each of the two on an idle core,
 * and charges the program for the waking: in a virtual machine, 20 us a batch or more, and never the same.
 *
 * They share only while the program is one thread, its batches are short, and nothing else wants the core.
 * Otherwise both go back to the cores that they had, so the kernel can spread gradings that run at once.
 */
#pragma once

#include <sched.h>

#include "sandbox/box.h"

/* Zero it. It serves one thread, whose affinity it changes. */
struct shared_core {
    size_t batches; /* since the last review; the caller counts them */
    bool sharing;
    cpu_set_t cores; /* that the thread had before */
    double reviewed_at, cpu_seconds;
    double pause, next_try;
};

/* Starts or ends the sharing. Call it often: it is cheap until a review is due. */
void shared_core_review(struct shared_core *core, struct box *box);

/* Gives the thread its cores back, and the box too unless it is NULL. */
void shared_core_leave(struct shared_core *core, struct box *box);
