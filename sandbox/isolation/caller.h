/*
 * A thread in a box that waits for the answer to a system call, and what the watcher can learn of it and do
 * to it. The box can change its memory and its files while we look, so nothing read here proves that letting
 * the call through is safe.
 */
#pragma once

#include <limits.h>
#include <linux/seccomp.h>

#include "sandbox/process/plan.h"

/* Answers, besides a result and a negative errno. */
enum {
    ANSWER_CONTINUE = INT_MIN,
    ANSWER_REFUSE,
};

struct caller {
    const struct plan *plan;
    int listener;
    bool traced; /* the listener is the tracer's socket: see tracer.h */
    struct seccomp_notif notice;
};

/* Opens /proc/PID/`name`. */
int caller_open(const struct caller *caller, const char *name, int flags);
/* An O_PATH descriptor for what the caller has open as `fd`, which may be AT_FDCWD. */
int caller_descriptor(const struct caller *caller, int fd);

bool caller_read(const struct caller *caller, uint64_t address, void *bytes, size_t length);
bool caller_read_text(const struct caller *caller, uint64_t address, char text[PATH_MAX]);

/* Makes a path absolute, in place. `folder` is the caller's descriptor that it starts from, or AT_FDCWD. */
bool caller_absolute_path(const struct caller *caller, int folder, char path[PATH_MAX]);
/* openat2 for an absolute path in the caller's root. */
int caller_open_path(const struct caller *caller, const char *path, int flags, uint64_t resolve);

/*
 * Opens a regular file for the caller, as its descriptor `number`, in place of any that it has there. The
 * path has no link in it. Landlock does not check this, so the box must have the right to the file.
 */
bool caller_give_file(const struct caller *caller, const char *path, int flags, off_t offset, int number);

/* The present path of an open file of ours, as its box sees it. */
bool path_of_descriptor(int fd, char path[PATH_MAX]);
/* Is this path, which has no link in it, in the box's working directory or $TMPDIR? */
bool path_is_boxes_own(const struct plan *plan, const char *path);
