/*
 * The keeper is a box's first process: pid 1 with namespaces, and otherwise a subreaper. It builds the walls,
 * starts the command, holds the wall limit, and at the end kills and reaps everything, so that all CPU time
 * is counted. It ends the box when the command exits, when told to, and when the judge dies.
 */
#pragma once

#include "sandbox/process/plan.h"

/* The keeper's descriptors, in the order that it numbers them. It keeps no others. */
enum {
    KEEPER_CHANNEL = 3, /* after the three standard streams */
    KEEPER_FD_COUNT,
};

/*
 * Starts the keeper and returns its pid, which is also the box's session, or -1 with errno. The keeper dies
 * with the calling thread, in which all signals must be blocked. Wait for it with __WALL.
 */
pid_t keeper_start(const struct plan *plan, const int fds[KEEPER_FD_COUNT]);
