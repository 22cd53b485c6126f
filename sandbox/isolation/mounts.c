/*
 * The new root is one tmpfs, mounted for the time being over /proc, where it hides nothing that is to be
 * shown. It is the current directory meanwhile, so "/usr" is the host's and "usr" is the box's.
 */
#include "sandbox/isolation/mounts.h"

#include <limits.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#ifndef MOUNT_ATTR_SIZE_VER0
#include <linux/mount.h> /* before glibc 2.36 */
#endif

enum {
    LAST_LINKED_PID = 32 /* a box numbers its processes from 2 */
};

static const char *const writable_folders[] = {PLAN_WORK_INSIDE, "/tmp", "/dev/shm"};

static const char *inside(const char *path)
{
    return path + strspn(path, "/");
}

static bool make_parents(const char *path)
{
    char folder[PATH_MAX];
    const size_t length = strnlen(path, sizeof folder);
    for (size_t i = 0; i < length; i++) {
        folder[i] = '\0';
        if (path[i] == '/' && mkdir(folder, 0755) != 0 && errno != EEXIST)
            return false;
        folder[i] = path[i];
    }
    return true;
}

static bool show(const char *source, const char *place, struct setup_error *setup_error)
{
    const char *target = inside(place);
    struct stat status;
    if (stat(source, &status) != 0 || !make_parents(target) ||
        ((S_ISDIR(status.st_mode) ? mkdir(target, 0755) : mknod(target, S_IFREG, 0)) != 0 &&
         errno != EEXIST) ||
        mount(source, target, NULL, MS_BIND | MS_REC, NULL) != 0)
        return setup_error_set(setup_error, "mount", source);
    return true;
}

/* An empty folder over a folder, and /dev/null over a file. One under an earlier cover is gone already. */
static bool cover(const char *place, struct setup_error *setup_error)
{
    struct stat status;
    if (stat(inside(place), &status) != 0)
        return errno == ENOENT || setup_error_set(setup_error, "hide", place);
    const int result = S_ISDIR(status.st_mode)
                           ? mount("hidden", inside(place), "tmpfs", MS_NOSUID | MS_NODEV, "mode=755")
                           : mount("/dev/null", inside(place), NULL, MS_BIND, NULL);
    return result == 0 || setup_error_set(setup_error, "hide", place);
}

/* What is hidden in one shown path is covered before the next is shown, which may lie inside it. */
static bool cover_within(const char *shown, const struct visible_paths *visible,
                         struct setup_error *setup_error)
{
    for (size_t i = 0; i < visible->covered.count; i++)
        if (path_within(visible->covered.paths[i], shown) && !cover(visible->covered.paths[i], setup_error))
            return false;
    return true;
}

/* /bin and its like are links into /usr on most systems, and a link is cheaper than a mount. */
static bool show_system_path(const char *path, const struct visible_paths *visible,
                             struct setup_error *setup_error)
{
    char link[PATH_MAX];
    const ssize_t length = readlink(path, link, sizeof link - 1);
    link[length > 0 ? length : 0] = '\0';
    if (!path_within(inside(link), "usr"))
        return show(path, path, setup_error) && cover_within(path, visible, setup_error);
    return (make_parents(inside(path)) && symlink(link, inside(path)) == 0) ||
           setup_error_set(setup_error, "link", path);
}

static bool make_devices(struct setup_error *setup_error)
{
    static const char *const links[][2] = {
        {"/proc/self/fd", "dev/fd"}, {"fd/0", "dev/stdin"}, {"fd/1", "dev/stdout"}, {"fd/2", "dev/stderr"}};
    for (const char *const *device = plan_devices; *device; device++)
        if (!show(*device, *device, setup_error))
            return false;
    for (size_t i = 0; i < LENGTH_OF(links); i++)
        if (symlink(links[i][0], links[i][1]) != 0)
            return setup_error_set(setup_error, "link", links[i][1]);
    return true;
}

/* Each is a mount of its own, so that it can stay writable when the root is not. */
static bool make_writable_folders(uid_t owner, struct setup_error *setup_error)
{
    for (size_t i = 0; i < LENGTH_OF(writable_folders); i++) {
        const char *folder = inside(writable_folders[i]);
        if (!make_parents(folder) || mkdir(folder, 0755) != 0 ||
            (owner && chown(folder, owner, owner) != 0) || mount(folder, folder, NULL, MS_BIND, NULL) != 0)
            return setup_error_set(setup_error, "make", writable_folders[i]);
    }
    return true;
}

static bool make_file(const char *place, const char *text, struct setup_error *setup_error)
{
    SCOPED_FD int file =
        make_parents(inside(place)) ? open(inside(place), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644) : -1;
    return (file >= 0 && fd_write_all(file, text, strlen(text))) ||
           setup_error_set(setup_error, "make", place);
}

static bool link_process(const char *name)
{
    char target[32] = "/.proc/", link[32] = "proc/";
    memcpy(strchr(target, '\0'), name, strlen(name) + 1);
    memcpy(strchr(link, '\0'), name, strlen(name) + 1);
    return symlink(target, link) == 0;
}

/*
 * Toolchains find themselves through /proc/self/exe. The options hide the machine and the init process, whose
 * command line is the judge's. They hide cpuinfo too, and nothing can be added to a proc file system, so that
 * is mounted aside and /proc has links into it. Some containers forbid these mounts, and C, C++ and Python do
 * without them.
 */
static bool make_proc(int cpu_info, struct setup_error *setup_error)
{
    bool ok = mkdir("proc", 0755) == 0 && mkdir(".proc", 0555) == 0 && link_process("self") &&
              link_process("thread-self");
    for (int pid = 2; ok && pid <= LAST_LINKED_PID; pid++)
        ok = link_process((const char[]){'0' + pid / 10, '0' + pid % 10, '\0'} + (pid < 10));
    if (!ok)
        return setup_error_set(setup_error, "make", "/proc");
    mount("proc", ".proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, "hidepid=ptraceable,subset=pid");
    if (cpu_info >= 0 && mknod(inside(VISIBLE_CPU_INFO), S_IFREG | 0444, 0) == 0)
        syscall(SYS_move_mount, cpu_info, "", AT_FDCWD, inside(VISIBLE_CPU_INFO), MOVE_MOUNT_F_EMPTY_PATH);
    return true;
}

static bool show_everything(const struct plan *plan, struct setup_error *setup_error)
{
    bool ok = make_devices(setup_error) && make_writable_folders(plan->owner, setup_error) &&
              make_file("/etc/passwd", plan->passwd, setup_error) &&
              make_file("/etc/group", plan->group, setup_error);
    for (size_t i = 0; ok && i < plan->visible.system.count; i++)
        ok = show_system_path(plan->visible.system.paths[i], &plan->visible, setup_error);
    for (const char *const *path = plan->mounts; ok && *path; path++)
        ok = show(*path, *path, setup_error) && cover_within(*path, &plan->visible, setup_error);
    for (size_t i = 0; ok && i < plan->folder.share_count; i++)
        ok = show(plan->folder.shares[i].source, plan->folder.shares[i].link, setup_error);
    return ok;
}

static bool change_mount(const char *path, unsigned flags, struct mount_attr change)
{
    return syscall(SYS_mount_setattr, AT_FDCWD, path, flags, &change, sizeof change) == 0;
}

static bool seal(struct setup_error *setup_error)
{
    if (!change_mount("/", AT_RECURSIVE,
                      (struct mount_attr){.attr_set = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID}))
        return setup_error_set(setup_error, "make the root read-only", NULL);
    for (size_t i = 0; i < LENGTH_OF(writable_folders); i++)
        if (!change_mount(writable_folders[i], 0, (struct mount_attr){.attr_clr = MOUNT_ATTR_RDONLY}))
            return setup_error_set(setup_error, "allow writing in", writable_folders[i]);
    return true;
}

static bool map_user(const struct plan *plan)
{
    return kernel_write(AT_FDCWD, "/proc/self/setgroups", "deny") &&
           kernel_write(AT_FDCWD, "/proc/self/uid_map", plan->uid_map) &&
           kernel_write(AT_FDCWD, "/proc/self/gid_map", plan->gid_map);
}

bool mounts_enter(const struct plan *plan, struct setup_error *setup_error)
{
    if (plan->user_namespace && !map_user(plan))
        return setup_error_set(setup_error, "map the user in the new namespace", NULL);
    if (unshare(CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS) != 0 || sethostname("box", 3) != 0)
        return setup_error_set(setup_error, "make the network, IPC and host name namespaces", NULL);
    const bool is_private = mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
    SCOPED_FD int cpu_info =
        is_private ? syscall(SYS_open_tree, AT_FDCWD, VISIBLE_CPU_INFO, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC)
                   : -1;
    if (!is_private || mount("tilejudge", "/proc", "tmpfs", MS_NOSUID | MS_NODEV, plan->tmpfs_options) != 0 ||
        chdir("/proc") != 0)
        return setup_error_set(setup_error, "mount a file system in the new namespace", NULL);
    if (!show_everything(plan, setup_error) || !make_proc(cpu_info, setup_error))
        return false;
    if (syscall(SYS_pivot_root, ".", ".") != 0 || umount2(".", MNT_DETACH) != 0 || chdir("/") != 0)
        return setup_error_set(setup_error, "change the root", NULL);
    return seal(setup_error);
}
