#include "judge/grading/crew.h"

#include <pthread.h>
#include <time.h>

#include "validator/support/cleanup.h"
#include "validator/support/cores.h"

enum {
    TICK_NANOSECONDS = 100000000,
    NANOSECONDS = 1000000000,
};

struct shift {
    const struct crew *crew;
    atomic_size_t next, done;
    struct error *error;
};

static void *work(void *argument)
{
    struct shift *shift = argument;
    const struct crew *crew = shift->crew;
    struct error error;
    for (size_t job; !*crew->halt && (job = shift->next++) < crew->jobs;)
        if (crew->work(crew->context, job, &error))
            shift->done++;
        else if (!atomic_exchange(crew->halt, true))
            *shift->error = error;
    return NULL;
}

static void await(const struct crew *crew, pthread_t thread)
{
    struct timespec until;
    do {
        if (crew->tick)
            crew->tick(crew->context);
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + TICK_NANOSECONDS) / NANOSECONDS;
        until.tv_nsec = (until.tv_nsec + TICK_NANOSECONDS) % NANOSECONDS;
    } while (pthread_timedjoin_np(thread, NULL, &until) == ETIMEDOUT);
}

bool crew_run(const struct crew *crew, struct error *error)
{
    size_t wanted = crew->threads > 0 ? crew->threads : usable_cores();
    wanted = wanted < crew->jobs ? wanted : crew->jobs;
    AUTO_FREE pthread_t *threads = calloc(wanted + 1, sizeof *threads);
    struct shift shift = {crew, .error = error};
    error_format(error, "it was stopped");
    size_t started = 0;
    while (threads && started < wanted && pthread_create(&threads[started], NULL, work, &shift) == 0)
        started++;
    if (wanted && !started)
        return error_set(error, "cannot start a thread");
    while (started)
        await(crew, threads[--started]);
    return shift.done == crew->jobs;
}
