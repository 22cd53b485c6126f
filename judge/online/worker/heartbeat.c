#include "judge/online/worker/heartbeat.h"

#include <math.h>
#include <string.h>

#include "judge/online/clock.h"
#include "validator/support/seconds.h"

#define REPORT_SECONDS 0.5

static void *beat(void *context)
{
    struct heartbeat *heartbeat = context;
    const double most = heartbeat->lease_seconds / 4;
    double renewed = seconds_now();
    pthread_mutex_lock(&heartbeat->mutex);
    while (heartbeat->beating && !heartbeat->lost) {
        const struct timespec until = clock_after(fmin(REPORT_SECONDS, most));
        pthread_cond_clockwait(&heartbeat->ended, &heartbeat->mutex, CLOCK_MONOTONIC, &until);
        if (!heartbeat->beating || (!heartbeat->changed && seconds_now() - renewed < most))
            continue;
        char step[sizeof heartbeat->step];
        memcpy(step, heartbeat->step, sizeof step);
        const double fraction = heartbeat->fraction;
        heartbeat->changed = false;
        pthread_mutex_unlock(&heartbeat->mutex);
        struct error error;
        const enum source_answer answer =
            heartbeat->source->renew(heartbeat->source, heartbeat->ticket, step, fraction, &error);
        heartbeat->lost = answer == SOURCE_REFUSED;
        renewed = answer == SOURCE_DONE ? seconds_now() : renewed;
        pthread_mutex_lock(&heartbeat->mutex);
    }
    pthread_mutex_unlock(&heartbeat->mutex);
    return NULL;
}

bool heartbeat_start(struct heartbeat *heartbeat, struct error *error)
{
    pthread_mutex_init(&heartbeat->mutex, NULL);
    pthread_cond_init(&heartbeat->ended, NULL);
    heartbeat_report(heartbeat, "Starting", 0);
    heartbeat->beating = true;
    if ((errno = pthread_create(&heartbeat->thread, NULL, beat, heartbeat)) == 0)
        return true;
    heartbeat->beating = false;
    return error_errno(error, "cannot start a thread");
}

void heartbeat_report(struct heartbeat *heartbeat, const char *step, double fraction)
{
    pthread_mutex_lock(&heartbeat->mutex);
    snprintf(heartbeat->step, sizeof heartbeat->step, "%s", step);
    heartbeat->fraction = fraction;
    heartbeat->changed = true;
    pthread_mutex_unlock(&heartbeat->mutex);
}

void heartbeat_stop(struct heartbeat *heartbeat)
{
    if (!heartbeat->beating)
        return;
    pthread_mutex_lock(&heartbeat->mutex);
    heartbeat->beating = false;
    pthread_cond_signal(&heartbeat->ended);
    pthread_mutex_unlock(&heartbeat->mutex);
    pthread_join(heartbeat->thread, NULL);
}
