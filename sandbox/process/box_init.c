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

struct keeper {
    const struct plan *plan;
    struct news news;
    int signals, landlock;
    pid_t command;
    double started;
};

static bool keep_only(const int fds[KEEPER_FD_COUNT])
{
    int copies[KEEPER_FD_COUNT]; /* out of the way first, since any of them may have a low number */
    for (int i = 0; i < KEEPER_FD_COUNT; i++)
        if ((copies[i] = fcntl(fds[i], F_DUPFD, KEEPER_FD_COUNT)) < 0)
            return false;
    for (int i = 0; i < KEEPER_FD_COUNT; i++)
        if (dup3(copies[i], i, i == KEEPER_CHANNEL ? O_CLOEXEC : 0) < 0)
            return false;
    return syscall(SYS_close_range, KEEPER_FD_COUNT, ~0U, 0) == 0;
}

/* If the judge died before the death signal was asked for, the end of the channel tells us. */
static bool take_charge(struct keeper *keeper)
{
    const bool is_init = keeper->plan->tier == BOX_TIER_NAMESPACES;
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    if (!is_init)
        sigaddset(&wanted, SIGTERM);
    signal(SIGCHLD, SIG_DFL);
    umask(022);
    syscall(SYS_prctl, PR_SET_NAME, "tilejudge-box"); /* for this, ASan's prctl takes a lock */
    keeper->signals = signalfd(-1, &wanted, SFD_CLOEXEC | SFD_NONBLOCK);
    return (keeper->signals >= 0 && setsid() >= 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 &&
            prctl(PR_SET_PDEATHSIG, is_init ? SIGKILL : SIGTERM) == 0) ||
           setback_note(&keeper->news.setback, "take charge of the box's processes", NULL);
}

static bool build_walls(struct keeper *keeper)
{
    const struct plan *plan = keeper->plan;
    struct setback *setback = &keeper->news.setback;
    if (plan->tier == BOX_TIER_NAMESPACES && !mounts_enter(plan, setback))
        return false;
    if (plan->tier == BOX_TIER_LANDLOCK && (keeper->landlock = landlock_prepare(plan, setback)) < 0)
        return false;
    /* Our memory is a copy of the judge's, and the command may run as the same user. */
    if (prctl(PR_SET_DUMPABLE, 0) != 0)
        return setback_note(setback, "hide the judge's memory", NULL);
    SCOPED_FD int work = chdir(plan->work) == 0 ? open(".", O_RDONLY | O_CLOEXEC) : -1;
    if (work < 0)
        return setback_note(setback, "enter", plan->work);
    keeper->news.kind = NEWS_READY;
    return channel_send(KEEPER_CHANNEL, &keeper->news, sizeof keeper->news, &(struct fd_list){{work}, 1});
}

static bool start_command(struct keeper *keeper)
{
    struct orders orders;
    struct fd_list cgroup = {0}, listener = {0};
    if (!channel_receive(KEEPER_CHANNEL, &orders, sizeof orders, &cgroup))
        return setback_note(&keeper->news.setback, "hear from the judge", NULL);
    const struct launch launch = {keeper->plan, &orders, &cgroup, keeper->landlock};
    keeper->started = monotonic_seconds();
    keeper->command = launch_command(&launch, &keeper->news, &listener);
    if (keeper->command < 0)
        return false;
    for (int fd = 0; fd < KEEPER_CHANNEL; fd++)
        close(fd);
    keeper->news.kind = NEWS_STARTED;
    channel_send(KEEPER_CHANNEL, &keeper->news, sizeof keeper->news, &listener);
    fd_list_close(&listener);
    fd_list_close(&cgroup);
    return true;
}

/* Reaps orphans. The command itself stays a zombie for now, so that its process group's number stays ours. */
static bool command_has_exited(const struct keeper *keeper)
{
    for (;;) {
        siginfo_t child = {0};
        if (waitid(P_PID, keeper->command, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid)
            return true;
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 || !child.si_pid)
            return false;
        if (child.si_pid != keeper->command)
            waitpid(child.si_pid, NULL, __WALL);
        /* Orphans that never stop coming must not keep us from the clock and the channel. */
        if (monotonic_seconds() - keeper->started > keeper->plan->limits.wall_seconds ||
            poll(&(struct pollfd){KEEPER_CHANNEL, POLLIN, 0}, 1, 0) > 0)
            return false;
    }
}

static bool told_to_terminate(int signals)
{
    struct signalfd_siginfo signal;
    return read(signals, &signal, sizeof signal) == sizeof signal && signal.ssi_signo == SIGTERM;
}

static void wait_for_end(struct keeper *keeper)
{
    struct news *news = &keeper->news;
    const double deadline = keeper->started + keeper->plan->limits.wall_seconds;
    for (bool told = false; !command_has_exited(keeper);) {
        const double left = deadline - monotonic_seconds();
        news->stopped = told;
        news->timed_out = !told && left <= 0;
        if (news->stopped || news->timed_out)
            break;
        struct pollfd events[] = {{KEEPER_CHANNEL, POLLIN, 0}, {keeper->signals, POLLIN, 0}};
        poll(events, LENGTH_OF(events), poll_milliseconds(left));
        told = events[0].revents || told_to_terminate(keeper->signals);
    }
    news->wall_seconds = monotonic_seconds() - keeper->started;
}

static void kill_if_child(pid_t pid, __attribute__((unused)) void *context)
{
    siginfo_t child;
    if (waitid(P_PID, pid, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0)
        kill(pid, SIGKILL);
}

/* The filter keeps every process in the command's group. Without it, those that left come to us in turn. */
static void kill_and_reap(struct keeper *keeper)
{
    kill(keeper->plan->tier == BOX_TIER_NAMESPACES ? -1 : -keeper->command, SIGKILL);
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | __WALL)) >= 0;) {
        if (pid == keeper->command)
            keeper->news.status = status;
        if (pid)
            continue;
        if (poll(&(struct pollfd){keeper->signals, POLLIN, 0}, 1, 10) > 0)
            told_to_terminate(keeper->signals);
        else if (keeper->plan->tier == BOX_TIER_NONE)
            each_process(kill_if_child, NULL);
    }
    getrusage(RUSAGE_CHILDREN, &keeper->news.usage);
}

static _Noreturn void keeper_main(const struct plan *plan, const int fds[KEEPER_FD_COUNT])
{
    struct keeper keeper = {.plan = plan, .landlock = -1};
    if (!keep_only(fds))
        _exit(1);
    if (take_charge(&keeper) && build_walls(&keeper) && start_command(&keeper)) {
        wait_for_end(&keeper);
        kill_and_reap(&keeper);
        keeper.news.kind = NEWS_ENDED;
    } else {
        waitpid(-1, NULL, __WALL);
        keeper.news.kind = NEWS_FAILED;
    }
    channel_send(KEEPER_CHANNEL, &keeper.news, sizeof keeper.news, NULL);
    _exit(0);
}

pid_t keeper_start(const struct plan *plan, const int fds[KEEPER_FD_COUNT])
{
    /* No exit signal: the judge's SIGCHLD handler and its waitpid(-1) never see the keeper. */
    const unsigned long flags = (plan->tier == BOX_TIER_NAMESPACES ? CLONE_NEWPID | CLONE_NEWNS : 0) |
                                (plan->user_namespace ? CLONE_NEWUSER : 0);
    const pid_t pid = syscall(SYS_clone, flags, 0, 0, 0, 0);
    if (pid == 0)
        keeper_main(plan, fds);
    return pid;
}
