/*
 * Passes bytes between a submission's box and a checker's, until both have ended.
 *
 * Neither may fail because the other did, or the blame would depend on a race. So the submission's input
 * never ends: once the checker is gone, the submission is stopped when it rests. The checker's input ends
 * only after the submission has, and by then the submission's own verdict is known.
 */
#pragma once

#include "judge/problem/limits.h"
#include "sandbox/box.h"

enum {
    RELAY_LINE_MB = 1,    /* for one line from the submission, and for all it sends after the checker's end */
    RELAY_UNREAD_MB = 16, /* from the submission, that the checker has not read yet */
};

/* Why the relay stopped the submission early. */
enum relay_fault {
    RELAY_NO_FAULT,
    RELAY_IDLE, /* neither box did anything for idle_seconds */
    RELAY_LONG_LINE,
    RELAY_UNREAD,
    RELAY_TOO_MUCH, /* over output_mb */
};

struct relay_direction {
    struct strbuf bytes;
    size_t sent;
    bool ended; /* the sender's output */
};

/* Set the first three, and leave the rest zeroed. */
struct relay {
    struct box *submission;
    struct box *checker; /* or NULL, to see how the submission starts */
    const struct limits *limits;

    enum relay_fault fault;
    bool checker_hung; /* it did nothing for idle_seconds after its input ended, and was stopped */
    int failure;       /* an errno, if the judge itself failed */

    struct relay_direction questions, answers;
    uint64_t received, line_length, unwanted;
};

/* Returns when the checker has ended. The submission may still be running. */
void relay_run(struct relay *relay);
/* Then waits until the submission ends, rests or has used `cpu_seconds` more, and stops it. */
void relay_finish(struct relay *relay, double cpu_seconds);
void relay_free(struct relay *relay);
