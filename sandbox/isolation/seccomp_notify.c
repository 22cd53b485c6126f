/*
 * A program can change its memory while we look, so a call is let through (CONTINUE) only if its registers
 * alone show that it is safe, or where the box's isolation would stop it anyway.
 */
#include "sandbox/isolation/seccomp_notify.h"

#include <seccomp.h>
#include <stdio.h>
#include <sys/fsuid.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "sandbox/isolation/sockets.h"
#include "sandbox/process/tracer.h"

static void note_reading(struct open_watch *watch, const struct caller *caller, const char *path)
{
    char real[PATH_MAX];
    SCOPED_FD int file = caller_open_path(caller, path, O_PATH, 0);
    if (file >= 0 && path_of_descriptor(file, real))
        open_watch_note(watch, real);
}

static int answer_open(struct seccomp_notify *notify, const struct caller *caller, int folder,
                       uint64_t address, int flags)
{
    const bool writes = (flags & O_ACCMODE) == O_WRONLY || (flags & O_ACCMODE) == O_RDWR;
    if (flags & O_TRUNC && !writes)
        return -EACCES; /* old Landlock would let it empty any file that can be read */
    const bool may_copy = writes && notify->plan->folder.share_count;
    const bool is_wanted = open_watch_wants(notify->watch, flags);
    char path[PATH_MAX];
    if (!(may_copy || is_wanted) || !caller_read_text(caller, address, path) ||
        !caller_absolute_path(caller, folder, path))
        return ANSWER_CONTINUE;
    if (is_wanted)
        note_reading(notify->watch, caller, path);
    return may_copy ? copy_on_write_open(&notify->copies, caller, path, flags) : ANSWER_CONTINUE;
}

/* Landlock has no rule for modes, so we change them ourselves, on a descriptor that we have checked. */
static int change_mode(const struct plan *plan, int handle, mode_t mode)
{
    SCOPED_FD int file = handle;
    char link[32], path[PATH_MAX];
    if (file < 0 || !path_of_descriptor(file, path))
        return errno == ENOENT ? -ENOENT : -EPERM;
    if (!path_is_boxes_own(plan, path))
        return -EPERM;
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return chmod(link, mode & ACCESSPERMS) == 0 ? 0 : -errno;
}

static int answer_chmod(const struct caller *caller, int folder, uint64_t address, mode_t mode)
{
    static const char by_descriptor[] = "/proc/self/fd/"; /* how the C library avoids following a link */
    char path[PATH_MAX];
    if (!caller_read_text(caller, address, path) || !caller_absolute_path(caller, folder, path))
        return -EPERM;
    const int file = strncmp(path, by_descriptor, strlen(by_descriptor)) == 0
                         ? caller_descriptor(caller, strtol(path + strlen(by_descriptor), NULL, 10))
                         : caller_open_path(caller, path, O_PATH, 0);
    return change_mode(caller->plan, file, mode);
}

/* Without a pid namespace, a signal may go only to the box's session, less the init process. */
static int answer_signal(pid_t init_pid, const struct caller *caller, pid_t target)
{
    if (target == 0 || (target < -1 && (int64_t)target == -(int64_t)getpgid(caller->notice.pid)))
        return ANSWER_CONTINUE;
    return target > 0 && target != init_pid && getsid(target) == init_pid ? ANSWER_CONTINUE : -ESRCH;
}

/* The filter passes these on only for the reserved numbers, and would allow them otherwise. */
static int answer_use_of_loan(struct seccomp_notify *notify, const struct caller *caller)
{
    const struct seccomp_data *data = &caller->notice.data;
    if (data->nr == SCMP_SYS(fcntl) && (int)data->args[1] == F_GETFL)
        return copy_on_write_flags(&notify->copies, caller, data->args[0]);
    for (size_t i = 0; i < LENGTH_OF(filter_loan_uses); i++)
        if (filter_loan_uses[i].call == data->nr)
            return copy_on_write_use(&notify->copies, caller, data->args[filter_loan_uses[i].descriptor]);
    return ANSWER_REFUSE;
}

static int answer(struct seccomp_notify *notify, const struct caller *caller)
{
    const struct seccomp_data *data = &caller->notice.data;
    const __u64 *argument = data->args;
    const bool namespaces = notify->plan->tier == BOX_TIER_NAMESPACES;
    if (data->arch != filter_native_arch || data->nr < 0 || data->nr & FILTER_X32_BIT ||
        (caller->traced && caller->notice.flags & TRACER_REFUSED))
        return ANSWER_REFUSE;
    switch (data->nr) {
    case SCMP_SYS(open):
        return answer_open(notify, caller, AT_FDCWD, argument[0], argument[1]);
    case SCMP_SYS(openat):
        return answer_open(notify, caller, argument[0], argument[1], argument[2]);
    case SCMP_SYS(creat):
        return answer_open(notify, caller, AT_FDCWD, argument[0], O_WRONLY | O_TRUNC);
    case SCMP_SYS(truncate):
        return namespaces ? answer_open(notify, caller, AT_FDCWD, argument[0], O_WRONLY) : -EPERM;
    case SCMP_SYS(chmod):
        return answer_chmod(caller, AT_FDCWD, argument[0], argument[1]);
    case SCMP_SYS(fchmodat):
        return answer_chmod(caller, argument[0], argument[1], argument[2]);
    case SCMP_SYS(fchmod):
        return change_mode(notify->plan, caller_descriptor(caller, argument[0]), argument[1]);
    case SCMP_SYS(kill):
    case SCMP_SYS(tkill):
    case SCMP_SYS(tgkill):
        return answer_signal(notify->init_pid, caller, argument[0]);
    case SCMP_SYS(socket):
        return (int)argument[0] == AF_INET ? sockets_answer_ipv4(caller) : ANSWER_REFUSE;
    case SCMP_SYS(connect):
        return namespaces ? sockets_answer_connect(caller, notify->work) : ANSWER_REFUSE;
    default:
        return answer_use_of_loan(notify, caller);
    }
}

/* Root acts on files as the box's user, which also lets it look into the caller without CAP_SYS_PTRACE. */
static int answer_as_owner(struct seccomp_notify *notify, const struct caller *caller)
{
    const uid_t owner = notify->plan->owner;
    if (!owner)
        return answer(notify, caller);
    const gid_t group = setfsgid(owner);
    const uid_t user = setfsuid(owner);
    const int result = answer(notify, caller);
    setfsuid(user);
    setfsgid(group);
    return result;
}

static void name_call(char *text, size_t size, const struct seccomp_data *data)
{
    static const char *const notes[FILTER_ABI_COUNT] = {"", " (32-bit)", " (x32)"};
    const bool x32 = data->arch == SCMP_ARCH_X86_64 && data->nr > 0 && data->nr & FILTER_X32_BIT;
    const enum filter_abi other = data->arch == filter_native_arch ? FILTER_ABI_NATIVE : FILTER_ABI_32_BIT;
    const enum filter_abi abi = x32 ? FILTER_ABI_X32 : other;
    const int number = x32 ? data->nr - FILTER_X32_BIT : data->nr;
    if (number >= 0 && number < FILTER_NUMBER_LIMIT && filter_call_names[abi][number][0])
        snprintf(text, size, "%s%s", filter_call_names[abi][number], notes[abi]);
    else
        snprintf(text, size, "number %d%s", number, notes[abi]);
}

static bool respond(const struct caller *caller, int result)
{
    if (caller->traced) {
        tracer_answer(caller->listener, result == ANSWER_CONTINUE, result);
        return true;
    }
    struct seccomp_notif_resp response = {.id = caller->notice.id};
    if (result == ANSWER_CONTINUE)
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else if (result < 0)
        response.error = result;
    else
        response.val = result;
    return ioctl(caller->listener, SECCOMP_IOCTL_NOTIF_SEND, &response) == 0 || errno == ENOENT;
}

bool seccomp_notify_serve(struct seccomp_notify *notify)
{
    struct caller caller = {.plan = notify->plan, .listener = notify->listener, .traced = notify->traced};
    if (caller.traced &&
        !tracer_receive(caller.listener, notify->plan->tier == BOX_TIER_NAMESPACES, &caller.notice)) {
        fd_close(&notify->listener); /* the box is ending */
        return true;
    }
    if (!caller.traced && ioctl(caller.listener, SECCOMP_IOCTL_NOTIF_RECV, &caller.notice) != 0)
        return errno == ENOENT || errno == EINTR; /* the caller was interrupted or killed */
    const int result = answer_as_owner(notify, &caller);
    if (result != ANSWER_REFUSE)
        return respond(&caller, result);
    if (!notify->refused[0])
        name_call(notify->refused, sizeof notify->refused, &caller.notice.data);
    return true;
}
