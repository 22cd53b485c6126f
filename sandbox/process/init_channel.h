/*
 * What the watcher (a thread of the judge) and the init process (the box's first process) say to each other.
 *
 *     init:     READY     isolation is set up; carries the working directory
 *     watcher:  request   the files are laid out; carries the cgroup
 *     init:     STARTED   carries the filter's listener, or the tracer's socket
 *     init:     ENDED     every other process is dead
 *
 * FAILED can take the place of either of the first two. When the watcher's side is shut down or closed, the
 * init process ends the box.
 */
#pragma once

#include <sys/resource.h>

#include "sandbox/process/system.h"

enum {
    CHANNEL_FD_LIMIT = 3
};

struct start_request {
    enum box_backend backend;
    bool cgroup_is_v2;
    rlim_t process_limit;
};

/* A step of the set-up that failed. `step` is a literal, so it has the same address on both sides. */
struct setup_error {
    const char *step;
    char path[256];
    int cause;
    bool in_filter; /* the step was loading the seccomp filter */
};

/* Notes the step and errno, and is false. `path` may be NULL. */
bool setup_error_set(struct setup_error *setup_error, const char *step, const char *path);

struct init_message {
    enum {
        INIT_FAILED,
        INIT_READY,
        INIT_STARTED,
        INIT_ENDED
    } kind;
    struct setup_error setup_error;
    bool traced;           /* there is no listener: see tracer.h */
    int exec_errno;        /* why the command could not be started, or 0 */
    long inherited_rss_kb; /* the judge's memory, which the kernel counts into the command's ru_maxrss */
    int status;            /* as from wait */
    bool stopped, timed_out;
    double wall_seconds;
    struct rusage usage;
};

struct fd_list {
    int fds[CHANNEL_FD_LIMIT];
    size_t count;
};

/* Both are safe between clone and exec. `fds` may be NULL. Receiving fails at the end of the stream too. */
bool channel_send(int channel, const void *message, size_t size, const struct fd_list *fds);
bool channel_receive(int channel, void *message, size_t size, struct fd_list *fds);

void fd_list_close(struct fd_list *list);
