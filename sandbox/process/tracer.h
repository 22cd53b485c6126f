/*
 * Stands in for the seccomp listener where the kernel grants none: a process can have only one, and WSL2 may
 * have taken it. The init process then traces the command and its children with ptrace, and passes each call
 * that the filter stops to the watcher, over a socket that takes the listener's place.
 *
 *     init:     a call      as the listener would give it
 *     watcher:  orders      none or more calls for the stopped thread to make first; init gives each result
 *     watcher:  an answer   none for a refused call: the box is ended instead
 *
 * The filter does not depend on the tracer. It never lets a refused call run (SECCOMP_RET_TRAP), and one that
 * needs an answer (SECCOMP_RET_TRACE) fails if no tracer gives it.
 */
#pragma once

#include <linux/seccomp.h>

#include "sandbox/process/system.h"

/* ---- In the command, before it loads the filter ---- */

bool tracer_invite(void);

/* ---- In the init process, which neither allocates nor formats ---- */

struct tracer {
    int socket;      /* -1 once the box is ending */
    double deadline; /* of the wall limit */
    pid_t command;   /* which is never reaped here */
    bool in_pid_namespace;
    bool has_options; /* they are set at the first stop */
};

/* Makes the socket and returns the watcher's end, or -1. */
int tracer_open(struct tracer *tracer);

/* Deals with a thread that waitid has shown as CLD_TRAPPED, and resumes it unless the box is ending. */
void tracer_serve(struct tracer *tracer, pid_t pid);

/* ---- In the watcher ---- */

enum {
    TRACER_REFUSED = 1 /* in a notice's flags: the filter has refused the call already */
};

/* False at the end of the stream. */
bool tracer_receive(int socket, bool in_pid_namespace, struct seccomp_notif *notice);

/* Has the stopped thread make a call, and returns as `syscall` does. `path`, if any, is argument 1. */
long tracer_inject(int socket, long number, const long arguments[3], const char *path);

/* Lets the call go on, or else gives it this result or negative errno. */
void tracer_answer(int socket, bool goes_on, long result);
