#include "sandbox/process/init_channel.h"

#include <sys/socket.h>

union control {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(CHANNEL_FD_LIMIT * sizeof(int))];
};

bool setup_error_set(struct setup_error *setup_error, const char *step, const char *path)
{
    *setup_error = (struct setup_error){.step = step, .cause = errno};
    if (path)
        memcpy(setup_error->path, path, strnlen(path, sizeof setup_error->path - 1));
    return false;
}

bool channel_send(int channel, const void *message, size_t size, const struct fd_list *fds)
{
    union control control = {.bytes = {0}};
    struct msghdr packet = {.msg_iov = &(struct iovec){(void *)message, size}, .msg_iovlen = 1};
    if (fds && fds->count) {
        const size_t length = fds->count * sizeof(int);
        control.header.cmsg_len = CMSG_LEN(length);
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        memcpy(control.bytes + CMSG_LEN(0), fds->fds, length);
        packet.msg_control = &control;
        packet.msg_controllen = CMSG_SPACE(length);
    }
    return TEMP_FAILURE_RETRY(sendmsg(channel, &packet, MSG_NOSIGNAL)) == (ssize_t)size;
}

bool channel_receive(int channel, void *message, size_t size, struct fd_list *fds)
{
    union control control;
    struct msghdr packet = {.msg_iov = &(struct iovec){message, size},
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = fds ? sizeof control : 0};
    const ssize_t length = TEMP_FAILURE_RETRY(recvmsg(channel, &packet, MSG_CMSG_CLOEXEC));
    if (length > 0 && fds && packet.msg_controllen) {
        const size_t count = (control.header.cmsg_len - CMSG_LEN(0)) / sizeof(int);
        fds->count = count < CHANNEL_FD_LIMIT ? count : CHANNEL_FD_LIMIT;
        memcpy(fds->fds, control.bytes + CMSG_LEN(0), fds->count * sizeof(int));
    }
    if (length >= 0)
        errno = length ? EMFILE : EPIPE;
    return length == (ssize_t)size && !(packet.msg_flags & MSG_CTRUNC);
}

void fd_list_close(struct fd_list *list)
{
    while (list->count)
        fd_close(&list->fds[--list->count]);
}
