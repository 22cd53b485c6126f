/* All that a worker knows of the queue. Any number of threads may use one source at once. */
#pragma once

#include "judge/online/files/blobs.h"
#include "judge/online/worker/order.h"
#include "validator/support/json.h"

enum source_answer {
    SOURCE_DONE,
    SOURCE_REFUSED, /* the lease is no longer this worker's: drop the job */
    SOURCE_TROUBLE, /* see the error; the same call may succeed later */
};

/* An implementation has this as its first member. */
struct job_source {
    const struct blobs *blobs; /* this machine's files: where fetch puts them, and where finish finds them */

    /* Waits a second or so for a job. SOURCE_DONE with *order NULL if none came. */
    enum source_answer (*claim)(struct job_source *source, const char *worker, cJSON **order,
                                struct error *error);
    /* Cuts short the claims that are waiting. */
    void (*interrupt)(struct job_source *source);
    enum source_answer (*renew)(struct job_source *source, struct ticket ticket, const char *step,
                                double fraction, struct error *error);
    /*
     * Makes sure that `blobs` has one of the order's trees, or a file of that tree. It is refused, with the
     * cause in the error, also where the file cannot be had.
     */
    enum source_answer (*fetch)(struct job_source *source, struct ticket ticket, const char *tree,
                                const char *hash, struct error *error);

    /* A job ends with one of these three. */
    enum source_answer (*finish)(struct job_source *source, struct ticket ticket, const cJSON *outcome,
                                 struct error *error);
    enum source_answer (*fail)(struct job_source *source, struct ticket ticket, const char *cause,
                               struct error *error);
    enum source_answer (*release)(struct job_source *source, struct ticket ticket, struct error *error);
};
