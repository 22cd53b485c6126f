#include "sandbox/process/system.h"

#include <dirent.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>

void failure_format(struct box_error *error, bool with_errno, const char *format, ...)
{
    const int cause = errno;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const size_t length = strlen(error->message);
    if (with_errno)
        snprintf(error->message + length, sizeof error->message - length, ": %s", strerror(cause));
    errno = cause;
}

void fd_close(int *fd)
{
    const int saved = errno;
    if (*fd >= 0)
        close(fd_take(fd));
    errno = saved;
}

int fd_take(int *fd)
{
    const int taken = *fd;
    *fd = -1;
    return taken;
}

bool fd_write_all(int fd, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t wrote = write(fd, (const char *)bytes + done, length - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += wrote > 0 ? wrote : 0;
    }
    return true;
}

int open_resolved(int folder, const char *path, int flags, uint64_t resolve)
{
    const struct open_how how = {.flags = flags | O_CLOEXEC, .resolve = resolve};
    /* A path with ".." gets EAGAIN whenever anything on the machine is mounted or renamed meanwhile. */
    for (int tries = 100;; tries--) {
        const int fd = syscall(SYS_openat2, folder, path, &how, sizeof how);
        if (fd >= 0 || errno != EAGAIN || !tries)
            return fd;
    }
}

bool kernel_reread(int fd, char *text, size_t size)
{
    const ssize_t length = pread(fd, text, size - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    return length >= 0;
}

bool kernel_read(int folder, const char *path, char *text, size_t size)
{
    SCOPED_FD int fd = openat(folder, path, O_RDONLY | O_CLOEXEC);
    text[0] = '\0';
    return fd >= 0 && kernel_reread(fd, text, size);
}

bool kernel_write(int folder, const char *path, const char *text)
{
    SCOPED_FD int fd = openat(folder, path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && fd_write_all(fd, text, strlen(text));
}

static int64_t leading_number(const char *text)
{
    int64_t number = 0;
    for (text += strspn(text, " \t"); *text >= '0' && *text <= '9' && number < INT64_MAX / 10; text++)
        number = number * 10 + (*text - '0');
    return number;
}

int64_t kernel_field(const char *text, const char *label)
{
    const size_t length = strlen(label);
    while (strncmp(text, label, length) != 0) {
        text = strchr(text, '\n');
        if (!text)
            return -1;
        text++;
    }
    return leading_number(text + length);
}

bool each_process(void (*visit)(pid_t pid, void *context), void *context)
{
    SCOPED_FD int proc = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    _Alignas(struct dirent64) char entries[16384];
    ssize_t length = -1;
    while (proc >= 0 && (length = getdents64(proc, entries, sizeof entries)) > 0) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            const pid_t pid = leading_number(entry->d_name);
            if (pid)
                visit(pid, context);
            at += entry->d_reclen;
        }
    }
    return length == 0;
}

double monotonic_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

int poll_milliseconds(double seconds)
{
    if (seconds <= 0)
        return 0;
    return seconds < INT_MAX / 1000 ? (int)(seconds * 1000 + 0.999) : INT_MAX;
}

bool path_within(const char *path, const char *folder)
{
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

static size_t capacity_for(size_t count)
{
    size_t capacity = 1;
    while (capacity < count)
        capacity *= 2;
    return capacity;
}

void *array_grown(void *items, size_t count, size_t extra, size_t size)
{
    const size_t capacity = capacity_for(count + extra);
    return items && capacity == capacity_for(count) ? items : reallocarray(items, capacity, size);
}

char *text_joined(const char *first, const char *second)
{
    char *text;
    return asprintf(&text, "%s%s", first, second) < 0 ? NULL : text;
}
