/*
 * Threads that do one kind of work, in three forms:
 *
 *     thread_pool_start, thread_pool_join     threads that serve until their owner tells them to end
 *     thread_pool_share                       the calling thread and some more, until the work is used up
 *     thread_pool_run                         numbered jobs, which end at the first failure
 */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "validator/support/error.h"

/* `thread` numbers the threads from 0, so that each can have its own part of the context. */
typedef void thread_work(void *context, int thread);

/* A zeroed one has no threads. */
struct thread_pool {
    struct pool_thread *thread;
    int count;
};

/* On failure, the threads that did start are still running: tell them to end, and join them. */
bool thread_pool_start(struct thread_pool *pool, int threads, thread_work *work, void *context,
                       struct error *error);
/* Waits until `work` has returned on every thread, and leaves the pool zeroed. */
void thread_pool_join(struct thread_pool *pool);

/*
 * The calling thread is thread 0. A thread that cannot start is left out, so `work` must take its tasks from
 * a common stock. Returns once all threads have ended.
 */
void thread_pool_share(int threads, thread_work *work, void *context);

struct thread_jobs {
    size_t count;
    int threads; /* 0 for one a core */
    bool (*work)(void *context, size_t job, struct error *error);
    void (*tick)(void *context); /* if set, called about ten times a second on the calling thread */
    void *context;
    atomic_bool *halt; /* set when a job fails, or by the caller; no job starts after that */
};

/* Returns once no job is running. False, with the first error, unless all were done. */
bool thread_pool_run(const struct thread_jobs *jobs, struct error *error);

/* The cores that this process may run on, which under taskset or Slurm are fewer than the machine's. */
int usable_cores(void);
