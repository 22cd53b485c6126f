/* The watcher's side of setting a box up. It makes the cgroup while the init process mounts. */
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "sandbox/isolation/advice.h"
#include "sandbox/process/box_init.h"
#include "sandbox/process/fork_barrier.h"
#include "sandbox/process/state.h"

enum attempt {
    ATTEMPT_STARTED,
    ATTEMPT_REFUSED, /* this machine does not grant the tier, so another may be tried */
    ATTEMPT_FAILED,
};

/* A passing shortage must not put a box in a weaker tier. */
static enum attempt attempt_after(int cause)
{
    const bool refused = cause == EPERM || cause == EACCES || cause == ENOSYS || cause == EINVAL ||
                         cause == ENOSPC || cause == EOPNOTSUPP || cause == EROFS || cause == EBUSY;
    return refused ? ATTEMPT_REFUSED : ATTEMPT_FAILED;
}

/* The command's end goes to the box's user, who can then open it again as /dev/stdout. */
static bool make_pipe(const struct box *box, bool inward, int *ours, int *theirs)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *ours = ends[inward];
    *theirs = ends[!inward];
    if (box->plan.owner && fchown(*theirs, box->plan.owner, box->plan.owner) != 0)
        return false;
    return fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

static enum attempt start_init(struct box *box)
{
    SCOPED_FD int output = -1, errors = -1, channel = -1;
    int pair[2];
    if (!make_pipe(box, true, &box->input, &box->input_reader) ||
        !make_pipe(box, false, &box->output, &output) || !make_pipe(box, false, &box->errors.fd, &errors) ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) != 0) {
        failure_format(&box->error, true, "cannot make pipes for the box's user");
        return attempt_after(errno);
    }
    box->channel = pair[0];
    channel = pair[1];
    const int fds[INIT_FD_COUNT] = {box->input_reader, output, box->spec->merge_errors ? output : errors,
                                    channel};
    box->init_pid = box_init_start(&box->plan, fds);
    if (box->init_pid > 0)
        return ATTEMPT_STARTED;
    failure_format(&box->error, true,
                   box->plan.tier == BOX_TIER_NAMESPACES ? "cannot make namespaces"
                                                         : "cannot start a process");
    return attempt_after(errno);
}

/* Waits for the init process's next step, and takes the descriptor that comes with it. */
static enum attempt await(struct box *box, int *fd)
{
    struct init_message message;
    struct fd_list fds = {0};
    if (!channel_receive(box->channel, &message, sizeof message, &fds)) {
        failure_format(&box->error, true, "lost the connection to the box while it was being set up");
        return ATTEMPT_FAILED;
    }
    *fd = fds.count ? fds.fds[0] : -1;
    box->notify.traced = message.traced;
    if (message.kind != INIT_FAILED)
        return ATTEMPT_STARTED;
    const struct setup_error *setup_error = &message.setup_error;
    box->filter_failed = setup_error->in_filter;
    errno = setup_error->cause;
    failure_format(&box->error, true, "cannot %s%s%s", setup_error->step, *setup_error->path ? " " : "",
                   setup_error->path);
    return attempt_after(setup_error->cause);
}

/*
 * Two over the limit leaves room for the init process, and for the one that shows a reading of /proc that the
 * limit is passed. Where the user's other processes count too, it is only a backstop against a fork bomb.
 */
static rlim_t process_backstop(const struct plan *plan)
{
    return plan->limits.processes + (plan->counted_alone ? 2 : proc_usage_machine_tasks() + 1024);
}

static bool send_start_request(struct box *box, const struct start_request *request)
{
    __attribute__((cleanup(fd_list_close))) struct fd_list join_fds = {0};
    if (!folder_lay_out(&box->plan.folder, box->work, box->plan.owner, &box->error) ||
        !open_watch_start(&box->watch, &box->plan, &box->error))
        return false;
    fork_barrier_wait();
    return (meter_start(&box->meter, box->work) && cgroup_open_for_joining(&box->meter.cgroup, &join_fds) &&
            channel_send(box->channel, request, sizeof *request, &join_fds)) ||
           failure_errno(&box->error, "cannot send the box its limits");
}

/* Starts the init process and waits for its READY message. */
static enum attempt set_up_isolation(struct box *box, const struct cgroup_home *home)
{
    struct fork_barrier_entry record;
    fork_barrier_enter(&record);
    enum attempt attempt = start_init(box);
    if (attempt == ATTEMPT_STARTED) {
        meter_open(&box->meter, &box->plan, home, box->init_pid);
        attempt = await(box, &box->work);
    }
    fork_barrier_leave(&record);
    return attempt;
}

static enum attempt start_in_tier(struct box *box, enum box_tier tier)
{
    box->filter_failed = false;
    if (!plan_make(&box->plan, box->spec, tier, &box->error))
        return ATTEMPT_FAILED;
    /* First, since the init process would be a second process in a cgroup that we must have to ourselves. */
    struct cgroup_home home;
    cgroup_home_find(&home);
    cgroup_home_prepare_v2(&home, &box->error);
    const enum attempt attempt = set_up_isolation(box, &home);
    if (attempt != ATTEMPT_STARTED)
        return attempt;
    struct start_request request = {.backend = box->meter.backend,
                                    .cgroup_is_v2 = box->meter.cgroup.backend == BOX_BACKEND_CGROUP_V2,
                                    .process_limit = process_backstop(&box->plan)};
    if (!send_start_request(box, &request))
        return ATTEMPT_FAILED;
    box->notify = (struct seccomp_notify){.plan = &box->plan,
                                          .watch = &box->watch,
                                          .copies.disk_allowance = &box->meter.disk_at_start.bytes,
                                          .listener = -1,
                                          .work = box->work,
                                          .init_pid = box->init_pid};
    return await(box, &box->notify.listener);
}

void start_undo(struct box *box)
{
    if (box->init_pid > 0) {
        watch_stop(box);
        waitpid(box->init_pid, NULL, __WALL);
    }
    box->init_pid = 0;
    meter_close(&box->meter);
    copy_on_write_free(&box->notify.copies);
    open_watch_free(&box->watch);
    int *const fds[] = {&box->channel, &box->work,      &box->input,          &box->input_reader,
                        &box->output,  &box->errors.fd, &box->notify.listener};
    for (size_t i = 0; i < LENGTH_OF(fds); i++)
        fd_close(fds[i]);
    plan_free(&box->plan);
}

bool start_box(struct box *box)
{
    const enum box_tier wanted = box->spec->tier;
    enum attempt attempt = start_in_tier(box, wanted == BOX_TIER_BEST ? BOX_TIER_NAMESPACES : wanted);
    if (attempt != ATTEMPT_REFUSED || wanted != BOX_TIER_BEST)
        return attempt == ATTEMPT_STARTED;
    const struct box_error first = box->error;
    start_undo(box);
    attempt = start_in_tier(box, BOX_TIER_LANDLOCK);
    if (attempt != ATTEMPT_REFUSED)
        return attempt == ATTEMPT_STARTED;
    const struct box_error second = box->error;
    if (box->filter_failed)
        return failure(&box->error, "%s. %s", second.message, advice_for_seccomp());
    return failure(&box->error,
                   "neither kind of sandbox works on this machine, so nothing was run. Fix one of them.\n"
                   "  Namespaces: %s. %s\n  Landlock: %s. %s\n"
                   "For your own code only, --no-sandbox runs it unprotected.",
                   first.message, advice_for_namespaces(), second.message, advice_for_landlock());
}
