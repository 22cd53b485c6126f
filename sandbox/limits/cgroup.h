/* A box's own cgroup, of either version: made fresh for each run, beneath the judge's. */
#pragma once

#include "sandbox/files/locked_dir.h"
#include "sandbox/limits/cgroup_home.h"
#include "sandbox/process/init_channel.h"

/* A zeroed one is no cgroup. */
struct cgroup {
    enum box_backend backend;
    struct locked_dir dirs[CGROUP_CONTROLLER_COUNT];
    int folders[CGROUP_CONTROLLER_COUNT]; /* the descriptors of `dirs`; controllers may share one */
    int cpu_counter;
    uint64_t memory_limit;
};

/*
 * Makes it with its limits, or leaves nothing behind. `backend` is one of the two versions. With NULL for
 * `limits` it only counts CPU time, for which version 2 needs no controller.
 */
bool cgroup_make(struct cgroup *cgroup, enum box_backend backend, const struct cgroup_home *home,
                 const struct box_limits *limits, struct box_error *error);

/* Opens what the command needs to join it: see struct launch. */
bool cgroup_open_for_joining(const struct cgroup *cgroup, struct fd_list *join_fds);

/* With the page cache. UINT64_MAX where it is not known. */
uint64_t cgroup_peak_memory(const struct cgroup *cgroup);

/* 0 for no cgroup. */
double cgroup_cpu_seconds(const struct cgroup *cgroup);
bool cgroup_refused_a_process(const struct cgroup *cgroup);

enum cgroup_memory {
    CGROUP_MEMORY_FINE,
    CGROUP_MEMORY_OVER_LIMIT, /* a process was killed for the box's limit */
    CGROUP_MEMORY_STARVED,    /* a process was killed because the machine ran out */
};

enum cgroup_memory cgroup_memory_state(const struct cgroup *cgroup);

/* Kills whatever is in it, and removes it. */
void cgroup_remove(struct cgroup *cgroup);
