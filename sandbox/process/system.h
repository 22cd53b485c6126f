/*
 * Thin wrappers around the kernel's interfaces. Those that format or allocate are
 * unsafe between clone and exec.
 */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <unistd.h>

#include "sandbox/box.h"

#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))
#define SCOPED_FD __attribute__((cleanup(fd_close), unused))

/* Both are false and keep errno, so that `return failure(...)` fails a function in one line. */
#define failure(error, ...) (failure_format(error, false, __VA_ARGS__), false)
#define failure_errno(error, ...) (failure_format(error, true, __VA_ARGS__), false)

void failure_format(struct box_error *error, bool with_errno, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/*
 * Returns the array with room for `extra` items after its `count`, or NULL if memory ran out, which leaves it
 * as it was. Its capacity is always a power of two, so the caller need not store it.
 */
void *array_grown(void *items, size_t count, size_t extra, size_t size);
/* The caller frees it. */
char *text_joined(const char *first, const char *second);

/* Closes it if it is open, sets it to -1 and keeps errno. */
void fd_close(int *fd);
/* Moves a descriptor out of its scoped variable. */
int fd_take(int *fd);
bool fd_write_all(int fd, const void *bytes, size_t length);

/* openat2 with O_CLOEXEC. */
int open_resolved(int folder, const char *path, int flags, uint64_t resolve);

/* Small files of /proc and /sys. Reading adds a NUL, and cuts what does not fit. */
bool kernel_read(int folder, const char *path, char *text, size_t size);
bool kernel_reread(int fd, char *text, size_t size);
bool kernel_write(int folder, const char *path, const char *text);
/* The number that follows `label` at the start of a line, or -1. */
int64_t kernel_field(const char *text, const char *label);

/* Calls `visit` for each process in /proc. */
bool each_process(void (*visit)(pid_t pid, void *context), void *context);

double monotonic_seconds(void);
/* A time-out for poll: rounded up, and never negative. */
int poll_milliseconds(double seconds);

/* Is `path` the same as `folder`, or inside it? Only the text is compared. */
bool path_within(const char *path, const char *folder);
