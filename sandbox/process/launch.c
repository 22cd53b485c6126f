/*
 * The child shares the init process's descriptor table until exec, and the init process sleeps until then. So
 * the listener that the child gets for its filter stays with the init process, and the filter need not
 * let it be sent anywhere.
 */
#include "sandbox/process/launch.h"

#include <limits.h>
#include <linux/capability.h>
#include <linux/sched.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "sandbox/isolation/filter.h"
#include "sandbox/isolation/landlock.h"
#include "sandbox/process/tracer.h"

enum {
    STACK_BYTES = 64 << 20,
    OPEN_FILE_LIMIT = 256,
};

/* Written by the child, in memory that it shares with the init process. */
struct outcome {
    struct setup_error setup_error;
    int listener, exec_errno;
    bool traced;
    long inherited_rss_kb;
};

static bool join_cgroup(const struct launch *launch, bool joined)
{
    if (launch->request->cgroup_is_v2)
        return joined || kernel_write(launch->cgroup->fds[0], "cgroup.procs", "0");
    for (size_t i = 0; i < launch->cgroup->count; i++)
        if (!fd_write_all(launch->cgroup->fds[i], "0", 1))
            return false;
    return true;
}

/* A limit that the judge itself is under stays if it is lower. */
static bool lower_limit(int resource, rlim_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return false;
    limit.rlim_cur = limit.rlim_max = value < limit.rlim_max ? value : limit.rlim_max;
    return setrlimit(resource, &limit) == 0;
}

/* Most are backstops, a little past the limits that the watcher holds. */
static bool set_limits(const struct plan *plan, const struct start_request *request)
{
    const struct box_limits *limits = &plan->limits;
    /* RLIMIT_DATA counts what is reserved, stacks too, and not what is used. */
    const rlim_t data = 4 * limits->memory_bytes + (rlim_t)STACK_BYTES * limits->processes;
    /* RLIMIT_CPU counts timer ticks, which on a busy machine can run well ahead of the time really used. */
    return lower_limit(RLIMIT_CPU, (rlim_t)(2 * limits->cpu_seconds) + 2) &&
           lower_limit(RLIMIT_FSIZE, plan_disk_ceiling(plan) + 1) &&
           lower_limit(RLIMIT_NPROC, request->process_limit) && lower_limit(RLIMIT_STACK, STACK_BYTES) &&
           lower_limit(RLIMIT_NOFILE, OPEN_FILE_LIMIT) && lower_limit(RLIMIT_CORE, 0) &&
           lower_limit(RLIMIT_MEMLOCK, 0) && lower_limit(RLIMIT_SIGPENDING, 1024) &&
           (request->backend != BOX_BACKEND_POLLING || lower_limit(RLIMIT_DATA, data));
}

/* Raw calls: the C library's would try to signal the judge's other threads, which this clone lacks. */
static bool drop_privileges(uid_t owner)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    const struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
    if (owner && (syscall(SYS_setgroups, 0, NULL) != 0 || syscall(SYS_setresgid, owner, owner, owner) != 0 ||
                  syscall(SYS_setresuid, owner, owner, owner) != 0))
        return false;
    return syscall(SYS_capset, &header, none) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

static void reset_signals(void)
{
    sigset_t none;
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static int load_variant(const struct plan *plan, bool traced)
{
    const bool building = plan->purpose == BOX_FOR_BUILDING, namespaces = plan->tier == BOX_TIER_NAMESPACES;
    const enum filter_files files = plan->watched              ? FILTER_FILES_WATCHED
                                    : plan->folder.share_count ? FILTER_FILES_SHARED
                                                               : FILTER_FILES_PLAIN;
    /* Without SPEC_ALLOW, kernels before 5.16 slow a filtered process down with a Spectre mitigation. */
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                   SECCOMP_FILTER_FLAG_SPEC_ALLOW | (traced ? 0 : SECCOMP_FILTER_FLAG_NEW_LISTENER),
                   &filter_variants[building][namespaces][traced][files]);
}

/* EBUSY means that another filter has the listener, and EINVAL that the kernel has none. */
static bool load_filter(const struct plan *plan, struct outcome *outcome)
{
    outcome->listener = load_variant(plan, false);
    outcome->traced = outcome->listener < 0 && (errno == EBUSY || errno == EINVAL);
    if (outcome->traced && !tracer_invite())
        return setup_error_set(&outcome->setup_error, "get a seccomp listener, or use ptrace in its place",
                               NULL);
    return outcome->listener >= 0 || (outcome->traced && load_variant(plan, true) == 0) ||
           setup_error_set(&outcome->setup_error, "load the seccomp filter", NULL);
}

static bool confine(const struct launch *launch, bool joined, struct outcome *outcome)
{
    const struct plan *plan = launch->plan;
    struct setup_error *setup_error = &outcome->setup_error;
    /* Polling holds the limits without its cgroup. */
    if (!join_cgroup(launch, joined) && launch->request->backend != BOX_BACKEND_POLLING)
        return setup_error_set(setup_error, "join the cgroup", NULL);
    if (setpgid(0, 0) != 0 || !set_limits(plan, launch->request))
        return setup_error_set(setup_error, "set the resource limits", NULL);
    if (plan->tier != BOX_TIER_NONE && !drop_privileges(plan->owner))
        return setup_error_set(setup_error, "become a user without privileges", NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a change of user clears it */
    reset_signals();
    if (launch->landlock >= 0 && !landlock_enter(launch->landlock))
        return setup_error_set(setup_error, "apply the Landlock rules", NULL);
    if (plan->tier != BOX_TIER_NONE && !load_filter(plan, outcome)) {
        setup_error->in_filter = true;
        return false;
    }
    return true;
}

/* Like execvp, on the box's PATH. Returns the errno. */
static int execute(const struct plan *plan)
{
    char *const *argv = (char *const *)plan->argv;
    if (strchr(argv[0], '/') || !argv[0][0]) {
        execve(argv[0], argv, plan->environment);
        return errno;
    }
    int cause = ENOENT;
    for (const char *folder = plan->search_path; *folder; folder += strspn(folder, ":")) {
        char path[PATH_MAX];
        const size_t length = strcspn(folder, ":"), name_size = strlen(argv[0]) + 1;
        if (length + 1 + name_size <= sizeof path) {
            memcpy(mempcpy(mempcpy(path, folder, length), "/", 1), argv[0], name_size);
            execve(path, argv, plan->environment);
            cause = errno == ENOENT || errno == ENOTDIR ? cause : errno;
        }
        folder += length;
    }
    return cause;
}

struct child {
    const struct launch *launch;
    struct outcome *outcome;
    bool joined; /* it was created inside its cgroup */
};

/* AddressSanitizer is kept out because it would clear the wrong stack before the _exit. */
__attribute__((no_sanitize_address)) static int become_command(void *argument)
{
    const struct child *child = argument;
    struct outcome *outcome = child->outcome;
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) == 0)
        outcome->inherited_rss_kb = usage.ru_maxrss;
    if (confine(child->launch, child->joined, outcome))
        outcome->exec_errno = execute(child->launch->plan);
    _exit(outcome->exec_errno == ENOENT ? 127 : 126);
}

static pid_t clone_child(const struct launch *launch, struct outcome *outcome)
{
    enum {
        FLAGS = CLONE_FILES | CLONE_VFORK
    };
    /* Moving a process into a version 2 cgroup waits for the whole machine; creating it there does not. */
    if (launch->request->cgroup_is_v2) {
        struct clone_args arguments = {
            .flags = FLAGS | CLONE_INTO_CGROUP, .exit_signal = SIGCHLD, .cgroup = launch->cgroup->fds[0]};
        const pid_t pid = syscall(SYS_clone3, &arguments, sizeof arguments);
        if (pid == 0)
            become_command(&(struct child){launch, outcome, true});
        if (pid > 0)
            return pid;
    }
    /* Borrowing our memory saves copying it. The C library has no such wrapper for clone3. */
    _Alignas(16) char stack[64 << 10];
    return clone(become_command, stack + sizeof stack, FLAGS | CLONE_VM | SIGCHLD,
                 &(struct child){launch, outcome, false});
}

pid_t launch_command(const struct launch *launch, struct init_message *message, struct fd_list *listener)
{
    struct outcome *outcome =
        mmap(NULL, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (outcome != MAP_FAILED)
        *outcome = (struct outcome){.listener = -1};
    const pid_t pid = outcome == MAP_FAILED ? -1 : clone_child(launch, outcome);
    if (pid < 0) {
        setup_error_set(&message->setup_error, "start a process", NULL);
        return -1;
    }
    message->setup_error = outcome->setup_error;
    message->traced = outcome->traced;
    message->exec_errno = outcome->exec_errno;
    message->inherited_rss_kb = outcome->inherited_rss_kb;
    if (outcome->listener >= 0)
        *listener = (struct fd_list){{outcome->listener}, 1};
    return outcome->setup_error.step ? -1 : pid;
}
