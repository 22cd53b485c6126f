/* The queue of a judge on another machine, reached over its API, as a job source. */
#pragma once

#include "judge/online/files/cache.h"
#include "judge/online/log.h"
#include "judge/online/worker/source.h"

/* Set these four, and zero the rest. All that they point to must outlive the source. */
struct remote_source {
    struct job_source source;
    const char *const *urls; /* of servers that share one database; ends with NULL */
    const char *token;
    struct cache *cache;
    log_writer *log;

    pthread_key_t connection;  /* each thread's own */
    atomic_size_t current;     /* in `urls`; it moves on when that server fails */
    atomic_bool reached, lost; /* a server has ever answered; none has since the last failure */
    _Atomic double give_up_at; /* once it is interrupted: when calls are cut short */
    atomic_bool rejected;      /* the judge will give it no job, however long it waits */
    struct error rejection;    /* why, once the workers have stopped */
};

/* It calls no server. Close it only if this succeeded, and after its threads have ended. */
bool remote_source_open(struct remote_source *remote, struct error *error);
void remote_source_close(struct remote_source *remote);
