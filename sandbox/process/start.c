/* The watcher's side of setting a box up. It makes the cgroup while the keeper mounts. */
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

static enum attempt start_keeper(struct box *box)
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
    const int fds[KEEPER_FD_COUNT] = {box->input_reader, output, box->spec->merge_errors ? output : errors,
                                      channel};
    box->keeper = keeper_start(&box->plan, fds);
    if (box->keeper > 0)
        return ATTEMPT_STARTED;
    failure_format(&box->error, true,
                   box->plan.tier == BOX_TIER_NAMESPACES ? "cannot make namespaces"
                                                         : "cannot start a process");
    return attempt_after(errno);
}

/* Waits for the keeper's next step, and takes the descriptor that comes with it. */
static enum attempt await(struct box *box, int *fd)
{
    struct news news;
    struct fd_list fds = {0};
    if (!channel_receive(box->channel, &news, sizeof news, &fds)) {
        failure_format(&box->error, true, "lost touch with the box while it was being set up");
        return ATTEMPT_FAILED;
    }
    *fd = fds.count ? fds.fds[0] : -1;
    if (news.kind != NEWS_FAILED)
        return ATTEMPT_STARTED;
    const struct setback *setback = &news.setback;
    errno = setback->cause;
    failure_format(&box->error, true, "cannot %s%s%s", setback->step, *setback->path ? " " : "",
                   setback->path);
    return attempt_after(setback->cause);
}

/*
 * Two over the limit leaves room for the keeper, and for the one that shows a census that the limit is
 * passed. Where the user's other processes count too, it is only a backstop against a fork bomb.
 */
static rlim_t process_backstop(const struct plan *plan)
{
    return plan->limits.processes + (plan->counted_alone ? 2 : census_machine_tasks() + 1024);
}

static bool give_orders(struct box *box, const struct orders *orders)
{
    __attribute__((cleanup(fd_list_close))) struct fd_list entrance = {0};
    if (!folder_lay_out(&box->plan.folder, box->work, box->plan.owner, &box->error))
        return false;
    births_await_earlier();
    return (meter_start(&box->meter, box->work) && cgroup_open_entrance(&box->meter.cgroup, &entrance) &&
            channel_send(box->channel, orders, sizeof *orders, &entrance)) ||
           failure_errno(&box->error, "cannot hand the box its limits");
}

/* Up to the keeper's word that the walls stand. */
static enum attempt raise_walls(struct box *box, const struct cgroup_home *home)
{
    struct birth_record record;
    births_enter(&record);
    enum attempt attempt = start_keeper(box);
    if (attempt == ATTEMPT_STARTED) {
        meter_open(&box->meter, &box->plan, home, box->keeper);
        attempt = await(box, &box->work);
    }
    births_leave(&record);
    return attempt;
}

static enum attempt start_in_tier(struct box *box, enum box_tier tier)
{
    if (!plan_make(&box->plan, box->spec, tier, &box->error))
        return ATTEMPT_FAILED;
    /* First, since the keeper would be a second process in a cgroup that we must have to ourselves. */
    struct cgroup_home home;
    cgroup_home_find(&home);
    cgroup_home_prepare_v2(&home, &box->error);
    const enum attempt attempt = raise_walls(box, &home);
    if (attempt != ATTEMPT_STARTED)
        return attempt;
    struct orders orders = {.backend = box->meter.backend, .process_limit = process_backstop(&box->plan)};
    if (!give_orders(box, &orders))
        return ATTEMPT_FAILED;
    box->broker =
        (struct broker){.plan = &box->plan, .listener = -1, .work = box->work, .keeper = box->keeper};
    return await(box, &box->broker.listener);
}

void start_undo(struct box *box)
{
    if (box->keeper > 0) {
        watch_stop(box);
        waitpid(box->keeper, NULL, __WALL);
    }
    box->keeper = 0;
    meter_close(&box->meter);
    int *const fds[] = {&box->channel, &box->work,      &box->input,          &box->input_reader,
                        &box->output,  &box->errors.fd, &box->broker.listener};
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
    if (strstr(second.message, "seccomp"))
        return failure(&box->error, "%s. %s", second.message, advice_for_seccomp());
    return failure(&box->error,
                   "neither of its tiers works here, so nothing was run. Mend either one.\n"
                   "  Namespaces: %s. %s\n  Landlock: %s. %s\n"
                   "For your own code only, --no-sandbox runs it unprotected.",
                   first.message, advice_for_namespaces(), second.message, advice_for_landlock());
}
