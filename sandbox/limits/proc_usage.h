/* Counts the processes, memory and CPU time of the init process's session, through /proc. */
#pragma once

#include <dirent.h>

#include "sandbox/process/system.h"

struct proc_member {
    pid_t pid;
    clockid_t clock;
    double cpu_seconds; /* when last seen */
};

/* Set `init_pid` in a zeroed one. */
struct proc_usage {
    pid_t init_pid;
    struct proc_member *members;
    size_t count;
    int64_t newest_pid; /* on the machine, when /proc was last searched */
    double searched_at;
    double vanished_seconds, reaped_seconds; /* two counts of the dead, each of which can miss some */

    /* As of the last proc_usage_read: */
    uint64_t tasks;
    uint64_t memory_bytes;  /* resident or swapped, less mapped files; shared pages count in each process */
    uint64_t largest_bytes; /* the most of that in one process */
    uint64_t mapped_bytes;  /* the most that one process has resident of files */
};

bool proc_usage_read(struct proc_usage *usage);

/* As memory_bytes, but with shared pages counted once. It is slow. */
uint64_t proc_usage_exact_memory(const struct proc_usage *usage);

/* Reads the clocks of the members that the last reading of /proc found. */
double proc_usage_cpu_seconds(struct proc_usage *usage);

/* Finds the members afresh, and sets the affinity of each of their threads. */
bool proc_usage_set_cores(struct proc_usage *usage, const cpu_set_t *cores);

/* /proc/PID/task, or NULL. */
DIR *proc_usage_open_threads(pid_t pid);

/* For when the init process is gone. */
void proc_usage_kill_all(pid_t init_pid);

/* All processes and threads on the machine. */
uint64_t proc_usage_machine_tasks(void);

void proc_usage_free(struct proc_usage *usage);
