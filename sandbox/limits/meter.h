/* Measures a running box against its limits. */
#pragma once

#include <pthread.h>

#include "sandbox/limits/cgroup.h"
#include "sandbox/limits/delay.h"
#include "sandbox/process/plan.h"

struct disk_use {
    uint64_t bytes, files;
};

struct meter {
    const struct plan *plan;
    int work;
    struct disk_use disk_at_start; /* a shared file is added when it is replaced */
    double started_at, next_disk_reading, next_exact_reading;
    double read_at, cpu_read; /* of the last full reading, as is the next */
    uint64_t memory_bytes;
    bool memory_was_over;

    pthread_mutex_t lock; /* for the next five */
    struct cgroup cgroup; /* in polling, none, or one that only counts CPU time */
    struct proc_usage usage;
    struct delay_meter delay;
    double cpu_seconds;
    bool finished;

    enum box_backend backend;
    uint64_t peak_memory_bytes, peak_mapped_bytes;
    enum box_limit passed; /* the highest-ranking limit that was passed */
    bool starved;          /* its patience ran out before its wall time did */
    int64_t oom_kills;     /* the machine's at the start; only for polling */
    const char *problem;   /* why the box could not be measured, or NULL */
};

/* Chooses the backend by trying. Call it once the init process has started. */
void meter_open(struct meter *meter, const struct plan *plan, const struct cgroup_home *home, pid_t init_pid);

/* Takes the working directory as it is now for the starting point. */
bool meter_start(struct meter *meter, int work);

/* Takes a reading, and returns the seconds until the next is due. */
double meter_read(struct meter *meter);

/* Takes the last reading, once all is dead, and removes the cgroup. */
void meter_finish(struct meter *meter, const struct init_message *end);

/* Only these four may be called from other threads. */
double meter_cpu_seconds(struct meter *meter);
uint64_t meter_tasks(struct meter *meter);
struct box_delay meter_delay(struct meter *meter);
bool meter_set_cores(struct meter *meter, const cpu_set_t *cores);

/* Frees what meter_open took, if meter_finish has not. */
void meter_close(struct meter *meter);
