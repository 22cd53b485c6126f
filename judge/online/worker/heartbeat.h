/* A thread that renews one job's lease and reports its progress, whatever its worker is busy with. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "judge/online/worker/source.h"

struct heartbeat {
    struct job_source *source;
    struct ticket ticket;
    double lease_seconds;
    atomic_bool lost; /* the source has refused the lease */

    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t ended;
    bool beating, changed;
    char step[128];
    double fraction;
};

/* Set the first three fields, and zero the rest. */
bool heartbeat_start(struct heartbeat *heartbeat, struct error *error);
void heartbeat_report(struct heartbeat *heartbeat, const char *step, double fraction);
/* Does nothing to one that did not start. */
void heartbeat_stop(struct heartbeat *heartbeat);
