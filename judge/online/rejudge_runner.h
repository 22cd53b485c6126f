/*
 * Takes the steps of regrades and rejudges (store/rejudge_steps.h), in a request or in the server's thread.
 */
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "judge/online/home.h"
#include "judge/online/log.h"

/* Set the first three, and zero the rest. */
struct rejudge_runner {
    const struct home *home;
    log_writer *log;
    const atomic_bool *stopping;
    pthread_t thread;
    sem_t woken;
    bool started;
};

/* Its thread takes every step that is left, also those from before a restart and those of other servers. */
bool rejudge_runner_start(struct rejudge_runner *runner, struct error *error);
/* Has it look now, and not within a second. */
void rejudge_runner_wake(struct rejudge_runner *runner);
/* Set *stopping first. */
void rejudge_runner_stop(struct rejudge_runner *runner);

/* Outside a transaction: takes this rejudge's steps until none is left, or the server is stopping. */
bool rejudge_run(const struct rejudge_runner *runner, struct db *db, int64_t rejudge, struct error *error);
