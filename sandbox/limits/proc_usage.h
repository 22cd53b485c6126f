/* Counts the processes, memory and CPU time of the keeper's session, through /proc. */
#pragma once

#include "sandbox/process/system.h"

struct census_member {
    pid_t pid;
    clockid_t clock;
    double cpu_seconds; /* when last seen */
};

/* Set `keeper` in a zeroed one. */
struct census {
    pid_t keeper;
    struct census_member *members;
    size_t count, capacity;
    int64_t newest_pid; /* on the machine, when /proc was last searched */
    double searched_at;
    double vanished_seconds, reaped_seconds; /* two counts of the dead, each of which can miss some */

    /* As of the last census_take: */
    uint64_t tasks;
    uint64_t memory_bytes;  /* resident or swapped, less mapped files; shared pages count in each process */
    uint64_t largest_bytes; /* the most of that in one process */
    uint64_t mapped_bytes;  /* the most that one process has resident of files */
};

bool census_take(struct census *census);

/* As memory_bytes, but with shared pages counted once. It is slow. */
uint64_t census_exact_memory(const struct census *census);

/* Reads the clocks of the members that the last census found. */
double census_cpu_seconds(struct census *census);

/* Finds the members afresh, and sets the affinity of each of their threads. */
bool census_set_cores(struct census *census, const cpu_set_t *cores);

/* For when the keeper is gone. */
void census_kill_all(pid_t keeper);

/* All processes and threads on the machine. */
uint64_t census_machine_tasks(void);

void census_free(struct census *census);
