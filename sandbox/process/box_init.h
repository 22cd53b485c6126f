/*
 * The init process is a box's first process: pid 1 with namespaces, and otherwise a subreaper. It sets up the
 * isolation, starts the command, holds the wall limit, and at the end kills and reaps everything, so that all
 * CPU time is counted. It ends the box when the command exits, when told to, and when the judge dies.
 */
#pragma once

#include "sandbox/process/plan.h"

/* The init process's descriptors, in the order that it numbers them. It keeps no others. */
enum {
    INIT_CHANNEL = 3, /* after the three standard streams */
    INIT_FD_COUNT,
};

/*
 * Starts the init process and returns its pid, which is also the box's session, or -1 with errno. The init
 * process dies with the calling thread, in which all signals must be blocked. Wait for it with __WALL.
 */
pid_t box_init_start(const struct plan *plan, const int fds[INIT_FD_COUNT]);
