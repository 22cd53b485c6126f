#include "sandbox/isolation/sockets.h"

#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>

static bool has_library(const struct caller *caller, const char *name)
{
    SCOPED_FD int fd = caller_open(caller, "maps", O_RDONLY);
    FILE *maps = fd < 0 ? NULL : fdopen(fd, "r");
    if (!maps)
        return false;
    fd_take(&fd);
    bool found = false;
    for (char line[2 * PATH_MAX]; !found && fgets(line, sizeof line, maps);)
        found = strstr(line, name);
    fclose(maps);
    return found;
}

/*
 * Java asks for one whenever it loads its file library, only to learn whether the machine has IPv4. The call
 * is the same as that of a real client, so the caller tells them apart. Posing as Java gains only an error.
 */
int sockets_answer_ipv4(const struct caller *caller)
{
    return has_library(caller, "/libjvm.so") ? -EAFNOSUPPORT : ANSWER_REFUSE;
}

/* Our own descriptor for the very socket that the caller has. */
static int take_socket(const struct caller *caller, int fd)
{
    char status[1024];
    SCOPED_FD int file = caller_open(caller, "status", O_RDONLY);
    if (file < 0 || !kernel_reread(file, status, sizeof status))
        return -1;
    SCOPED_FD int process = syscall(SYS_pidfd_open, (pid_t)kernel_field(status, "Tgid:"), 0);
    /* Reading again shows that the caller still lives, so that the number was not another's. */
    if (process < 0 || !kernel_reread(file, status, sizeof status))
        return -1;
    return syscall(SYS_pidfd_getfd, process, fd, 0);
}

/* A socket file in a mount leads out of the box, even though the mount is read-only. */
static int open_socket_file(const struct caller *caller, const struct sockaddr_un *address, int work)
{
    char path[PATH_MAX] = {0};
    memcpy(path, address->sun_path, sizeof address->sun_path);
    SCOPED_FD int file =
        caller_absolute_path(caller, AT_FDCWD, path) ? caller_open_path(caller, path, O_PATH, 0) : -1;
    struct stat status, own;
    if (file < 0 || fstat(file, &status) != 0 || fstat(work, &own) != 0)
        return -1;
    errno = EACCES;
    return status.st_dev == own.st_dev ? fd_take(&file) : -1;
}

/* A listener whose queue is full must not hold the watcher up. The box has no way to set this option. */
static int connect_briefly(int socket, const struct sockaddr_un *address, socklen_t length)
{
    const struct timeval brief = {.tv_usec = 100000}, endless = {0};
    if (setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &brief, sizeof brief) != 0)
        return -errno;
    const int result = connect(socket, (const struct sockaddr *)address, length) == 0 ? 0 : -errno;
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &endless, sizeof endless);
    return result;
}

/* We connect it ourselves, since the caller could change the address after we have checked it. */
int sockets_answer_connect(const struct caller *caller, int work)
{
    const __u64 *argument = caller->notice.data.args;
    struct sockaddr_un address = {0};
    const socklen_t length = argument[2];
    if (length <= offsetof(struct sockaddr_un, sun_path) || length > sizeof address ||
        !caller_read(caller, argument[1], &address, length) || address.sun_family != AF_UNIX)
        return -EINVAL;
    SCOPED_FD int socket = take_socket(caller, argument[0]);
    if (socket < 0)
        return -errno;
    /* An abstract name is looked up in the network namespace of the socket, which is the box's. */
    if (!address.sun_path[0])
        return connect_briefly(socket, &address, length);
    SCOPED_FD int file = open_socket_file(caller, &address, work);
    if (file < 0)
        return -errno;
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", file);
    return connect_briefly(socket, &address, sizeof address);
}
