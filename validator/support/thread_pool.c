#include "validator/support/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>

#include "validator/support/cleanup.h"

enum {
    TICK_NANOSECONDS = 100000000,
    NANOSECONDS = 1000000000,
};

struct pool_thread {
    pthread_t id;
    int number;
    thread_work *work;
    void *context;
};

int usable_cores(void)
{
#ifdef __linux__ /* where a process may be confined to some of the cores */
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
#else
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (int)cores : 1;
#endif
}

static void *thread_main(void *argument)
{
    const struct pool_thread *thread = argument;
    thread->work(thread->context, thread->number);
    return NULL;
}

/* Starts the threads numbered from `first` to just below `end`. On failure errno has the cause. */
static bool start_threads(struct thread_pool *pool, int first, int end, thread_work *work, void *context)
{
    if (first < end && !(pool->thread = calloc(end - first, sizeof *pool->thread)))
        return false;
    for (int number = first; number < end; number++, pool->count++) {
        struct pool_thread *thread = &pool->thread[pool->count];
        *thread = (struct pool_thread){.number = number, .work = work, .context = context};
        if ((errno = pthread_create(&thread->id, NULL, thread_main, thread)))
            return false;
    }
    return true;
}

bool thread_pool_start(struct thread_pool *pool, int threads, thread_work *work, void *context,
                       struct error *error)
{
    return start_threads(pool, 0, threads, work, context) || error_errno(error, "cannot start a thread");
}

void thread_pool_join(struct thread_pool *pool)
{
    while (pool->count)
        pthread_join(pool->thread[--pool->count].id, NULL);
    free(TAKE(pool->thread));
}

void thread_pool_share(int threads, thread_work *work, void *context)
{
    struct thread_pool pool = {0};
    start_threads(&pool, 1, threads, work, context);
    work(context, 0);
    thread_pool_join(&pool);
}

/* ---- Numbered jobs ---- */

struct job_queue {
    const struct thread_jobs *jobs;
    atomic_size_t next, done;
    struct error *error;
    pthread_mutex_t lock; /* of `ended` */
    pthread_cond_t thread_ended;
    int ended;
};

static void take_jobs(void *context, int thread __attribute__((unused)))
{
    struct job_queue *queue = context;
    const struct thread_jobs *jobs = queue->jobs;
    struct error error;
    for (size_t job; !*jobs->halt && (job = queue->next++) < jobs->count;)
        if (jobs->work(jobs->context, job, &error))
            queue->done++;
        else if (!atomic_exchange(jobs->halt, true))
            *queue->error = error;
    pthread_mutex_lock(&queue->lock);
    queue->ended++;
    pthread_cond_signal(&queue->thread_ended);
    pthread_mutex_unlock(&queue->lock);
}

/* Waits for one tick at most. */
static bool all_ended(struct job_queue *queue, int threads)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + TICK_NANOSECONDS) / NANOSECONDS;
    until.tv_nsec = (until.tv_nsec + TICK_NANOSECONDS) % NANOSECONDS;
    pthread_mutex_lock(&queue->lock);
    if (queue->ended < threads)
        pthread_cond_timedwait(&queue->thread_ended, &queue->lock, &until);
    const bool ended = queue->ended == threads;
    pthread_mutex_unlock(&queue->lock);
    return ended;
}

bool thread_pool_run(const struct thread_jobs *jobs, struct error *error)
{
    const size_t wanted = jobs->threads > 0 ? jobs->threads : usable_cores();
    struct job_queue queue = {jobs, .error = error, .lock = PTHREAD_MUTEX_INITIALIZER,
                              .thread_ended = PTHREAD_COND_INITIALIZER};
    AUTO(thread_pool_join) struct thread_pool pool = {0};
    error_format(error, "it was stopped");
    if (!start_threads(&pool, 0, (int)(wanted < jobs->count ? wanted : jobs->count), take_jobs, &queue) &&
        !pool.count)
        return error_errno(error, "cannot start a thread");
    do {
        if (jobs->tick)
            jobs->tick(jobs->context);
    } while (!all_ended(&queue, pool.count));
    return queue.done == jobs->count;
}
