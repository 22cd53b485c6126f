#include "sandbox/isolation/caller.h"

#include <linux/openat2.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "sandbox/process/tracer.h"

/* The pid is the caller's only as long as it waits for the answer. */
static bool is_waiting(const struct caller *caller)
{
    return caller->traced ? poll(&(struct pollfd){caller->listener, POLLIN, 0}, 1, 0) == 0
                          : ioctl(caller->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &caller->notice.id) == 0;
}

int caller_open(const struct caller *caller, const char *name, int flags)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%u/%.32s", caller->notice.pid, name);
    SCOPED_FD int fd = open(path, flags | O_CLOEXEC);
    return fd >= 0 && is_waiting(caller) ? fd_take(&fd) : -1;
}

int caller_descriptor(const struct caller *caller, int fd)
{
    char name[32];
    snprintf(name, sizeof name, "fd/%d", fd);
    return caller_open(caller, fd == AT_FDCWD ? "cwd" : name, O_PATH);
}

static ssize_t read_memory(const struct caller *caller, uint64_t address, void *bytes, size_t length)
{
    SCOPED_FD int memory = caller_open(caller, "mem", O_RDONLY);
    return memory < 0 ? -1 : pread(memory, bytes, length, address);
}

bool caller_read(const struct caller *caller, uint64_t address, void *bytes, size_t length)
{
    return read_memory(caller, address, bytes, length) == (ssize_t)length;
}

bool caller_read_text(const struct caller *caller, uint64_t address, char text[PATH_MAX])
{
    const ssize_t length = read_memory(caller, address, text, PATH_MAX);
    return length > 0 && memchr(text, '\0', length);
}

bool caller_absolute_path(const struct caller *caller, int folder, char path[PATH_MAX])
{
    if (path[0] == '/')
        return true;
    char start[PATH_MAX];
    SCOPED_FD int handle = caller_descriptor(caller, folder);
    if (handle < 0 || !path_of_descriptor(handle, start))
        return false;
    const size_t length = strlen(start), size = strlen(path) + 1;
    errno = ENAMETOOLONG;
    if (length + 1 + size > PATH_MAX)
        return false;
    memmove(path + length + 1, path, size);
    *(char *)mempcpy(path, start, length) = '/';
    return true;
}

int caller_open_path(const struct caller *caller, const char *path, int flags, uint64_t resolve)
{
    SCOPED_FD int root = caller_open(caller, "root", O_PATH);
    return root < 0 ? -1
                    : open_resolved(root, path, flags, RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS | resolve);
}

static bool give_by_listener(const struct caller *caller, const char *path, int flags, off_t offset,
                             int number)
{
    struct stat status;
    SCOPED_FD int file = caller_open_path(caller, path, flags | O_NONBLOCK, RESOLVE_NO_SYMLINKS);
    if (file < 0 || fstat(file, &status) != 0 || !S_ISREG(status.st_mode) ||
        fcntl(file, F_SETFL, flags) != 0 || lseek(file, offset, SEEK_SET) < 0)
        return false;
    struct seccomp_notif_addfd gift = {.id = caller->notice.id,
                                       .flags = SECCOMP_ADDFD_FLAG_SETFD,
                                       .srcfd = file,
                                       .newfd = number,
                                       .newfd_flags = flags & O_CLOEXEC};
    return ioctl(caller->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift) >= 0;
}

static bool give_by_tracer(const struct caller *caller, const char *path, int flags, off_t offset, int number)
{
    const int tracer = caller->listener;
    const long file = tracer_inject(tracer, SYS_openat, (const long[]){AT_FDCWD, 0, flags}, path);
    if (file < 0)
        return false;
    const bool sought = tracer_inject(tracer, SYS_lseek, (const long[]){file, offset, SEEK_SET}, NULL) >= 0;
    if (file == number)
        return sought;
    const bool given =
        sought && tracer_inject(tracer, SYS_dup3, (const long[]){file, number, flags & O_CLOEXEC}, NULL) >= 0;
    return tracer_inject(tracer, SYS_close, (const long[]){file, 0, 0}, NULL) >= 0 && given;
}

bool caller_give_file(const struct caller *caller, const char *path, int flags, off_t offset, int number)
{
    return (caller->traced ? give_by_tracer : give_by_listener)(caller, path, flags, offset, number);
}

bool path_of_descriptor(int fd, char path[PATH_MAX])
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    const ssize_t length = readlink(link, path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
    return length > 0;
}

bool path_is_boxes_own(const struct plan *plan, const char *path)
{
    return path_within(path, plan->work) || path_within(path, plan->temporary);
}
