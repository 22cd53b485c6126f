/*
 * What the watcher (a thread of the judge) and the keeper (the box's first process) say to each other.
 *
 *     keeper:   READY     the walls stand; carries the working directory
 *     watcher:  orders    the files are laid out; carries the cgroup
 *     keeper:   STARTED   carries the filter's listener
 *     keeper:   ENDED     every other process is dead
 *
 * FAILED can take the place of either of the first two. When the watcher's side is shut down or closed, the
 * keeper ends the box.
 */
#pragma once

#include <sys/resource.h>

#include "sandbox/process/system.h"

enum {
    CHANNEL_FD_LIMIT = 3
};

struct orders {
    enum box_backend backend;
    rlim_t process_limit;
};

/* A step of the set-up that failed. `step` is a literal, so it has the same address on both sides. */
struct setback {
    const char *step;
    char path[256];
    int cause;
};

/* Notes the step and errno, and is false. `path` may be NULL. */
bool setback_note(struct setback *setback, const char *step, const char *path);

struct news {
    enum {
        NEWS_FAILED,
        NEWS_READY,
        NEWS_STARTED,
        NEWS_ENDED
    } kind;
    struct setback setback;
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
