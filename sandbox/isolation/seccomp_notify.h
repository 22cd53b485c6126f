/*
 * Answers the system calls that the filter passes on. Most are refused, which ends the box. A few
 * get an error that programs cope with, and a few are checked or carried out here, where the
 * kernel has no rule for them.
 */
#pragma once

#include "sandbox/files/open_watch.h"

struct seccomp_notify {
    const struct plan *plan;
    struct open_watch *watch;
    int listener;
    int work;
    pid_t init_pid;
    char refused[48]; /* the first refused call; its caller is left waiting to be killed */
};

/* Serves one notification, once the listener is readable. False if the listener is broken. */
bool seccomp_notify_serve(struct seccomp_notify *notify);
