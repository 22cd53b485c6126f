/*
 * Workers: threads that each take one job at a time from a source. A worker lays the job's files out in a
 * folder and runs job_run on it in a process of its own, so that a job can be stopped at once, and so that no
 * archive or log can crash the server or fill its memory.
 */
#pragma once

#include "judge/online/log.h"
#include "judge/online/worker/source.h"

/* All that it points to must outlive the workers. */
struct workers_spec {
    struct job_source *source;
    int count;
    const char *name;          /* the workers are NAME/1, NAME/2, ... */
    const char *const *hidden; /* paths that no box may read; ends with NULL */
    const char *languages;     /* a file, or NULL */
    double speed;              /* of this machine, from calibration_measure */
    log_writer *log;
};

/* This program must answer `PROGRAM job FOLDER` by calling job_run. */
#define JOB_COMMAND "job"

struct workers;

/*
 * Whether jobs can run here. It also moves the process into its cgroup's leaf, so call it before any child.
 */
bool workers_check_machine(const char *languages, struct error *error);

struct workers *workers_start(const struct workers_spec *spec, struct error *error);
/* Ends their jobs, gives those back to the source, and frees them. Takes NULL. */
void workers_stop(struct workers **workers);
