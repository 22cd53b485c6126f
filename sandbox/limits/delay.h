/*
 * Measures how long other work kept a box from the processor. It reads only /proc, so it is the same in every
 * tier and backend. A kernel without scheduler statistics (CONFIG_SCHED_INFO) shows only stolen time.
 *
 * The kernel counts how long each thread has waited for a core. A thread can wait for its own box only while
 * another thread of the box runs. So its wait, less the CPU time of the rest of the box, was caused from
 * outside. A thread starts from the box's delay at its birth, and the box's delay is the largest of any
 * thread. That is a lower bound: however many threads a program starts, it cannot raise its own delay.
 */
#pragma once

#include "sandbox/limits/proc_usage.h"

/* A line of /proc/PID/task/TID/schedstat. */
struct thread_times {
    double cpu_seconds, wait_seconds;
    uint64_t switches;
};

struct delayed_thread {
    pid_t id;
    bool seen;
    double delay_at_birth, box_cpu_at_birth; /* as of the reading before it was first seen */
    uint64_t switches;
};

/* Zeroed at the start. */
struct delay_meter {
    struct delayed_thread *threads;
    size_t count;
    double queued_seconds, stolen_seconds;
    uint64_t switches;
    double box_cpu, next_reading;
    double steal_read_at, cpu_at_steal, machine_steal, machine_busy;
};

/* What the thread proves of the box's delay. `box_cpu` is that of all the box, and of the judge for it. */
double delay_of_thread(const struct delayed_thread *thread, struct thread_times times, double box_cpu);

/* Takes a reading if one is due. Call it on the watcher, whose own work for the box is no delay either. */
void delay_read(struct delay_meter *meter, const struct proc_usage *usage, double box_cpu);

static inline struct box_delay delay_so_far(const struct delay_meter *meter)
{
    return (struct box_delay){meter->queued_seconds + meter->stolen_seconds, meter->switches};
}

void delay_free(struct delay_meter *meter);
