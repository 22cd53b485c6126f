/*
 * Answers the system calls that the filter passes on. Most are refused, which ends the box. A few are checked
 * or carried out here, where the kernel has no rule for them.
 */
#pragma once

#include "sandbox/files/copy_on_write.h"
#include "sandbox/files/open_watch.h"

struct seccomp_notify {
    const struct plan *plan;
    struct open_watch *watch;
    struct copy_on_write copies;
    int listener;
    bool traced; /* the listener is the tracer's socket: see tracer.h */
    int work;
    pid_t init_pid;
    char refused[48]; /* the first refused call; its caller is left waiting to be killed */
};

/* Serves one notification, once the listener is readable. False if the listener is broken. */
bool seccomp_notify_serve(struct seccomp_notify *notify);
