/* Numbered jobs, shared among threads. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "validator/support/error.h"

struct crew {
    size_t jobs;
    int threads; /* 0 for one a core */
    bool (*work)(void *context, size_t job, struct error *error);
    void (*tick)(void *context); /* if set, called about ten times a second on the calling thread */
    void *context;
    atomic_bool *halt; /* set when a job fails, or by the caller; no job starts after that */
};

/* Returns once no job is running. False, with the first error, unless all were done. */
bool crew_run(const struct crew *crew, struct error *error);
