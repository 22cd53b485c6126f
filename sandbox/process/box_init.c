/* This is a clone of a threaded program, so nothing here may allocate, format or take a lock. */
#include "sandbox/process/box_init.h"

#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "sandbox/isolation/landlock.h"
#include "sandbox/isolation/mounts.h"
#include "sandbox/process/launch.h"
#include "sandbox/process/tracer.h"

struct box_init {
    const struct plan *plan;
    struct init_message message;
    int signals, landlock;
    pid_t command;
    double started;
    struct tracer tracer;
};

static bool keep_only(const int fds[INIT_FD_COUNT])
{
    int copies[INIT_FD_COUNT]; /* out of the way first, since any of them may have a low number */
    for (int i = 0; i < INIT_FD_COUNT; i++)
        if ((copies[i] = fcntl(fds[i], F_DUPFD, INIT_FD_COUNT)) < 0)
            return false;
    for (int i = 0; i < INIT_FD_COUNT; i++)
        if (dup3(copies[i], i, i == INIT_CHANNEL ? O_CLOEXEC : 0) < 0)
            return false;
    return syscall(SYS_close_range, INIT_FD_COUNT, ~0U, 0) == 0;
}

/* If the judge died before the death signal was asked for, the end of the channel tells us. */
static bool become_reaper(struct box_init *init)
{
    const bool is_pid_1 = init->plan->tier == BOX_TIER_NAMESPACES;
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    if (!is_pid_1)
        sigaddset(&wanted, SIGTERM);
    signal(SIGCHLD, SIG_DFL);
    umask(022);
    syscall(SYS_prctl, PR_SET_NAME, "tilejudge-box"); /* for this, ASan's prctl takes a lock */
    init->signals = signalfd(-1, &wanted, SFD_CLOEXEC | SFD_NONBLOCK);
    return (init->signals >= 0 && setsid() >= 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 &&
            prctl(PR_SET_PDEATHSIG, is_pid_1 ? SIGKILL : SIGTERM) == 0) ||
           setup_error_set(&init->message.setup_error, "become the parent of the box's processes", NULL);
}

static bool set_up_isolation(struct box_init *init)
{
    const struct plan *plan = init->plan;
    struct setup_error *setup_error = &init->message.setup_error;
    if (plan->tier == BOX_TIER_NAMESPACES && !mounts_enter(plan, setup_error))
        return false;
    if (plan->tier == BOX_TIER_LANDLOCK && (init->landlock = landlock_prepare(plan, setup_error)) < 0)
        return false;
    /* Our memory is a copy of the judge's, and the command may run as the same user. */
    if (prctl(PR_SET_DUMPABLE, 0) != 0)
        return setup_error_set(setup_error, "hide the judge's memory", NULL);
    SCOPED_FD int work = chdir(plan->work) == 0 ? open(".", O_RDONLY | O_CLOEXEC) : -1;
    if (work < 0)
        return setup_error_set(setup_error, "enter", plan->work);
    init->message.kind = INIT_READY;
    return channel_send(INIT_CHANNEL, &init->message, sizeof init->message, &(struct fd_list){{work}, 1});
}

static bool start_tracer(struct box_init *init, struct fd_list *listener)
{
    init->tracer = (struct tracer){.deadline = init->started + plan_longest_seconds(init->plan),
                                   .command = init->command,
                                   .in_pid_namespace = init->plan->tier == BOX_TIER_NAMESPACES};
    *listener = (struct fd_list){{tracer_open(&init->tracer)}, 1};
    if (listener->fds[0] >= 0)
        return true;
    setup_error_set(&init->message.setup_error, "make the tracer's socket", NULL);
    kill(init->command, SIGKILL);
    return false;
}

static bool start_command(struct box_init *init)
{
    struct start_request request;
    struct fd_list cgroup = {0}, listener = {0};
    if (!channel_receive(INIT_CHANNEL, &request, sizeof request, &cgroup))
        return setup_error_set(&init->message.setup_error, "receive the judge's request", NULL);
    const struct launch launch = {init->plan, &request, &cgroup, init->landlock};
    init->started = monotonic_seconds();
    init->command = launch_command(&launch, &init->message, &listener);
    if (init->command < 0 || (init->message.traced && !start_tracer(init, &listener)))
        return false;
    for (int fd = 0; fd < INIT_CHANNEL; fd++)
        close(fd);
    init->message.kind = INIT_STARTED;
    channel_send(INIT_CHANNEL, &init->message, sizeof init->message, &listener);
    fd_list_close(&listener);
    fd_list_close(&cgroup);
    return true;
}

/* Reaps orphans and serves traced threads. The command itself stays a zombie for now, so that its process
 * group's number stays ours. */
static bool command_has_exited(struct box_init *init)
{
    for (;;) {
        siginfo_t child = {0};
        if (waitid(P_PID, init->command, &child, WEXITED | WNOHANG | WNOWAIT) != 0 ||
            (child.si_pid && child.si_code != CLD_TRAPPED))
            return true;
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 || !child.si_pid)
            return false;
        if (child.si_code == CLD_TRAPPED)
            tracer_serve(&init->tracer, child.si_pid);
        else if (child.si_pid != init->command)
            waitpid(child.si_pid, NULL, __WALL);
        /* Orphans that never stop coming must not keep us from the clock and the channel. */
        if (monotonic_seconds() - init->started > plan_longest_seconds(init->plan) ||
            poll(&(struct pollfd){INIT_CHANNEL, POLLIN, 0}, 1, 0) > 0)
            return false;
    }
}

static bool told_to_terminate(int signals)
{
    struct signalfd_siginfo signal;
    return read(signals, &signal, sizeof signal) == sizeof signal && signal.ssi_signo == SIGTERM;
}

static void wait_for_end(struct box_init *init)
{
    struct init_message *message = &init->message;
    const double deadline = init->started + plan_longest_seconds(init->plan);
    for (bool told = false; !command_has_exited(init);) {
        const double left = deadline - monotonic_seconds();
        message->stopped = told;
        message->timed_out = !told && left <= 0;
        if (message->stopped || message->timed_out)
            break;
        struct pollfd events[] = {{INIT_CHANNEL, POLLIN, 0}, {init->signals, POLLIN, 0}};
        poll(events, LENGTH_OF(events), poll_milliseconds(left));
        told = events[0].revents || told_to_terminate(init->signals);
    }
    message->wall_seconds = monotonic_seconds() - init->started;
}

static void kill_if_child(pid_t pid, __attribute__((unused)) void *context)
{
    siginfo_t child;
    if (waitid(P_PID, pid, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0)
        kill(pid, SIGKILL);
}

/* The filter keeps every process in the command's group. Without it, those that left come to us in turn. */
static void kill_and_reap(struct box_init *init)
{
    kill(init->plan->tier == BOX_TIER_NAMESPACES ? -1 : -init->command, SIGKILL);
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | __WALL)) >= 0;) {
        if (pid == init->command)
            init->message.status = status;
        if (pid)
            continue;
        if (poll(&(struct pollfd){init->signals, POLLIN, 0}, 1, 10) > 0)
            told_to_terminate(init->signals);
        else if (init->plan->tier == BOX_TIER_NONE)
            each_process(kill_if_child, NULL);
    }
    getrusage(RUSAGE_CHILDREN, &init->message.usage);
}

static _Noreturn void init_main(const struct plan *plan, const int fds[INIT_FD_COUNT])
{
    struct box_init init = {.plan = plan, .landlock = -1, .tracer.socket = -1};
    if (!keep_only(fds))
        _exit(1);
    if (become_reaper(&init) && set_up_isolation(&init) && start_command(&init)) {
        wait_for_end(&init);
        fd_close(&init.tracer.socket);
        kill_and_reap(&init);
        init.message.kind = INIT_ENDED;
    } else {
        waitpid(-1, NULL, __WALL);
        init.message.kind = INIT_FAILED;
    }
    channel_send(INIT_CHANNEL, &init.message, sizeof init.message, NULL);
    _exit(0);
}

pid_t box_init_start(const struct plan *plan, const int fds[INIT_FD_COUNT])
{
    /* No exit signal: the judge's SIGCHLD handler and its waitpid(-1) never see the init process. */
    const unsigned long flags = (plan->tier == BOX_TIER_NAMESPACES ? CLONE_NEWPID | CLONE_NEWNS : 0) |
                                (plan->user_namespace ? CLONE_NEWUSER : 0);
    const pid_t pid = syscall(SYS_clone, flags, 0, 0, 0, 0);
    if (pid == 0)
        init_main(plan, fds);
    return pid;
}
