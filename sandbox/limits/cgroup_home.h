/* Finding the cgroup beneath which the judge may make its own. */
#pragma once

#include <limits.h>

#include "sandbox/process/system.h"

enum cgroup_controller {
    CGROUP_MEMORY,
    CGROUP_PIDS,
    CGROUP_CPU,
    CGROUP_CONTROLLER_COUNT,
};

/* The folders of the cgroups that this process is in; "" where there is none. */
struct cgroup_home {
    char v1[CGROUP_CONTROLLER_COUNT][PATH_MAX];
    char v2[PATH_MAX];
};

void cgroup_home_find(struct cgroup_home *home);

/*
 * Ensures that children of home->v2 have the memory and pids controllers. The kernel grants that only to a
 * cgroup with no process of its own, so a judge that is alone in its cgroup first moves itself into a child
 * cgroup.
 */
bool cgroup_home_prepare_v2(const struct cgroup_home *home, struct box_error *error);
