/* The client's end: links a local program, a protocol adapter or a person to an arena. */
#pragma once

#include "judge/arena/protocol_adapter.h"

struct bridge_spec {
    const char *address;
    bool tls;
    const char *trusted; /* a PEM file; NULL for the system's certificates */
    const char *account; /* NAME or NAME|PASSWORD; NULL to keep the command's own */

    /* One of these, or neither to pass on the lines of standard input as requests. */
    const char *const *command; /* speaks the arena protocol, and runs in no box; ends with NULL */
    struct protocol_adapter *adapter;
    const char *rules; /* the adapter's, by name */

    /* Sent once logged in; ends with NULL. If there are any, the link ends when all are answered. */
    const char *const *requests;

    /* Get the arena's notes, and what the command writes that is not part of the protocol. */
    void (*note)(void *context, struct line text);
    void (*chatter)(void *context, struct line text);
    void *context;
};

/*
 * Runs until the requests are answered, the arena says "@ exit", or `stop` is readable. Anything else, a
 * request that is refused too, is a failure. The caller ignores SIGPIPE.
 */
bool bridge_run(const struct bridge_spec *spec, int stop, struct error *error);
