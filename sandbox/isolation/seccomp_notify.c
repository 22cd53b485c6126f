/*
 * A program can change its memory while we look, so a call is let through (CONTINUE) only if its registers
 * alone show that it is safe, or where the box's isolation would stop it anyway.
 */
#include "sandbox/isolation/seccomp_notify.h"

#include <limits.h>
#include <linux/openat2.h>
#include <seccomp.h>
#include <stdio.h>
#include <sys/fsuid.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "sandbox/isolation/filter.h"

enum {
    LAST_KNOWN_CALL = 450, /* in Linux 6.1; numbers from 424 on are the same on every processor */
    /* Answers, besides a result and a negative errno: */
    ANSWER_CONTINUE = INT_MIN,
    ANSWER_REFUSE,
};

struct call {
    const struct seccomp_notify *notify;
    const struct seccomp_notif *notice;
};

/* A path in the caller's terms, made good for openat in ours. */
struct place {
    int folder;
    const char *path;
    char text[PATH_MAX];
};

static void place_close(struct place *place)
{
    fd_close(&place->folder);
}

static int open_of_caller(const struct call *call, const char *name, int flags)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%u/%.32s", call->notice->pid, name);
    SCOPED_FD int fd = open(path, flags | O_CLOEXEC);
    /* The pid is the caller's only as long as it waits for the answer. */
    const bool waiting = ioctl(call->notify->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->notice->id) == 0;
    return waiting ? fd_take(&fd) : -1;
}

static int open_descriptor(const struct call *call, int fd)
{
    char name[32];
    snprintf(name, sizeof name, "fd/%d", fd);
    return open_of_caller(call, fd == AT_FDCWD ? "cwd" : name, O_PATH);
}

static bool place_find(struct place *place, const struct call *call, int folder, uint64_t address)
{
    SCOPED_FD int memory = open_of_caller(call, "mem", O_RDONLY);
    const ssize_t length = memory < 0 ? -1 : pread(memory, place->text, sizeof place->text, address);
    if (length <= 0 || !memchr(place->text, '\0', length))
        return false;
    place->path = place->text + strspn(place->text, "/");
    place->folder =
        place->text[0] == '/' ? open_of_caller(call, "root", O_PATH) : open_descriptor(call, folder);
    return place->folder >= 0;
}

/* Hands the caller /dev/null, and returns its number there. */
static int discard_writes(const struct call *call, int flags)
{
    SCOPED_FD int null = open("/dev/null", (flags & O_ACCMODE) | O_CLOEXEC);
    struct seccomp_notif_addfd gift = {
        .id = call->notice->id, .srcfd = null, .newfd_flags = flags & O_CLOEXEC};
    const int fd = null < 0 ? -1 : ioctl(call->notify->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift);
    return fd < 0 ? -errno : fd;
}

static void remove_link(const struct seccomp_notify *notify, const struct shared_file *share)
{
    char parent[PATH_MAX];
    const char *slash = strrchr(share->path, '/'), *name = slash ? slash + 1 : share->path;
    snprintf(parent, sizeof parent, "./%.*s", (int)(name - share->path), share->path);
    SCOPED_FD int folder = open_resolved(notify->work, parent, O_PATH, RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS);
    if (folder >= 0 && folder_find_share(&notify->plan->folder, folder, name) == share)
        unlinkat(folder, name, 0);
}

/* A shared file is read-only. A run that overwrites one writes to nowhere, and a build gets a new file. */
static int answer_overwrite(const struct call *call, int folder, uint64_t address, int flags)
{
    const struct plan *plan = call->notify->plan;
    if ((flags & O_ACCMODE) != O_WRONLY && (flags & O_ACCMODE) != O_RDWR)
        return -EACCES;
    __attribute__((cleanup(place_close))) struct place place = {.folder = -1};
    const struct shared_file *share = place_find(&place, call, folder, address)
                                          ? folder_find_share(&plan->folder, place.folder, place.path)
                                          : NULL;
    if (!share || flags & O_EXCL)
        return ANSWER_CONTINUE;
    if (plan->purpose == BOX_FOR_RUNNING)
        return discard_writes(call, flags);
    remove_link(call->notify, share);
    return ANSWER_CONTINUE;
}

static bool name_of(int handle, char name[PATH_MAX])
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", handle);
    const ssize_t length = readlink(link, name, PATH_MAX - 1);
    name[length > 0 ? length : 0] = '\0';
    return length > 0;
}

static void note_reading(const struct call *call, int folder, uint64_t address)
{
    __attribute__((cleanup(place_close))) struct place place = {.folder = -1};
    char name[PATH_MAX], path[2 * PATH_MAX];
    if (!place_find(&place, call, folder, address) || !name_of(place.folder, name))
        return;
    snprintf(path, sizeof path, "%s/%s", name, place.path);
    SCOPED_FD int root = open_of_caller(call, "root", O_PATH);
    SCOPED_FD int file = open_resolved(root, path, O_PATH, RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS);
    if (file >= 0 && name_of(file, name))
        open_watch_note(call->notify->watch, name);
}

static int answer_open(const struct call *call, int folder, uint64_t address, int flags)
{
    if (flags & O_TRUNC)
        return answer_overwrite(call, folder, address, flags);
    if (open_watch_wants(call->notify->watch, flags))
        note_reading(call, folder, address);
    return ANSWER_CONTINUE;
}

/* Landlock has no rule for modes, so we change them ourselves, on a descriptor that we have checked. */
static int change_mode(const struct plan *plan, int handle, mode_t mode)
{
    SCOPED_FD int file = handle;
    char link[32], path[PATH_MAX] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (file < 0 || readlink(link, path, sizeof path - 1) < 0)
        return errno == ENOENT ? -ENOENT : -EPERM;
    if (!path_within(path, plan->work) && !path_within(path, plan->temporary))
        return -EPERM;
    return chmod(link, mode & ACCESSPERMS) == 0 ? 0 : -errno;
}

static int answer_chmod(const struct call *call, int folder, uint64_t address, mode_t mode)
{
    static const char by_descriptor[] = "/proc/self/fd/"; /* how the C library avoids following a link */
    __attribute__((cleanup(place_close))) struct place place = {.folder = -1};
    if (!place_find(&place, call, folder, address))
        return -EPERM;
    const int file = strncmp(place.text, by_descriptor, strlen(by_descriptor)) == 0
                         ? open_descriptor(call, strtol(place.text + strlen(by_descriptor), NULL, 10))
                         : open_resolved(place.folder, place.path, O_PATH, RESOLVE_NO_MAGICLINKS);
    return change_mode(call->notify->plan, file, mode);
}

/* Without a pid namespace, a signal may go only to the box's session, less the init process. */
static int answer_signal(const struct call *call, pid_t target)
{
    const pid_t init_pid = call->notify->init_pid;
    if (target == 0 || (target < -1 && (int64_t)target == -(int64_t)getpgid(call->notice->pid)))
        return ANSWER_CONTINUE;
    return target > 0 && target != init_pid && getsid(target) == init_pid ? ANSWER_CONTINUE : -ESRCH;
}

static int answer(const struct call *call)
{
    const struct seccomp_data *data = &call->notice->data;
    const __u64 *argument = data->args;
    if (data->arch != filter_native_arch || data->nr < 0 || data->nr & FILTER_X32_BIT)
        return ANSWER_REFUSE;
    switch (data->nr) {
    case SCMP_SYS(open):
        return answer_open(call, AT_FDCWD, argument[0], argument[1]);
    case SCMP_SYS(openat):
        return answer_open(call, argument[0], argument[1], argument[2]);
    case SCMP_SYS(creat):
        return answer_overwrite(call, AT_FDCWD, argument[0], O_WRONLY);
    case SCMP_SYS(chmod):
        return answer_chmod(call, AT_FDCWD, argument[0], argument[1]);
    case SCMP_SYS(fchmodat):
        return answer_chmod(call, argument[0], argument[1], argument[2]);
    case SCMP_SYS(fchmod):
        return change_mode(call->notify->plan, open_descriptor(call, argument[0]), argument[1]);
    case SCMP_SYS(kill):
    case SCMP_SYS(tkill):
    case SCMP_SYS(tgkill):
        return answer_signal(call, argument[0]);
    case SCMP_SYS(ioctl):
        return -ENOTTY;
    case SCMP_SYS(fcntl):
    case SCMP_SYS(prctl):
        return -EINVAL;
    case SCMP_SYS(truncate):
    case SCMP_SYS(prlimit64):
        return -EPERM;
    default:
        /* A C library that tries a call newer than the filter falls back as it would on an older kernel. */
        return data->nr > LAST_KNOWN_CALL ? -ENOSYS : ANSWER_REFUSE;
    }
}

/* Root acts on files as the box's user, which also lets it look into the caller without CAP_SYS_PTRACE. */
static int answer_as_owner(const struct call *call)
{
    const uid_t owner = call->notify->plan->owner;
    if (!owner)
        return answer(call);
    const gid_t group = setfsgid(owner);
    const uid_t user = setfsuid(owner);
    const int result = answer(call);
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

bool seccomp_notify_serve(struct seccomp_notify *notify)
{
    struct seccomp_notif notice = {0};
    if (ioctl(notify->listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return errno == ENOENT || errno == EINTR; /* the caller was interrupted or killed */
    const int result = answer_as_owner(&(struct call){notify, &notice});
    if (result == ANSWER_REFUSE) {
        if (!notify->refused[0])
            name_call(notify->refused, sizeof notify->refused, &notice.data);
        return true;
    }
    struct seccomp_notif_resp response = {.id = notice.id};
    if (result == ANSWER_CONTINUE)
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else if (result < 0)
        response.error = result;
    else
        response.val = result;
    return ioctl(notify->listener, SECCOMP_IOCTL_NOTIF_SEND, &response) == 0 || errno == ENOENT;
}
