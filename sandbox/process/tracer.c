#include "sandbox/process/tracer.h"

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "sandbox/process/box_init.h"
#include "sandbox/process/init_channel.h"
#include "sandbox/process/registers.h"

enum {
    OPTIONS = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
              PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL,
    STOP_AT_FILTER = SIGTRAP | PTRACE_EVENT_SECCOMP << 8,
    STOP_AT_CALL = SIGTRAP | 0x80,
    SIGNAL_FROM_FILTER = 1, /* the si_code SYS_SECCOMP */
    RED_ZONE = 128,         /* bytes below the stack pointer that a function may be using */
};

struct order {
    enum {
        ORDER_GO_ON,
        ORDER_RETURN,
        ORDER_INJECT
    } kind;
    long number; /* of the call, or the result */
    long arguments[3];
    long path[PATH_MAX / sizeof(long)]; /* in the words that ptrace writes */
    size_t path_words;
};

union credentials {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(struct ucred))];
};

/* A thread that the filter has stopped. */
struct tracee {
    pid_t pid;
    struct __ptrace_syscall_info call;
    bool diverted; /* it has left its call to make ours; the next two are what it had */
    struct registers registers;
    uint64_t signal_mask;
};

static bool trace(int request, pid_t pid, uintptr_t address, uintptr_t data)
{
    return syscall(SYS_ptrace, request, pid, address, data) >= 0;
}

bool tracer_invite(void)
{
    errno = ENOSYS;
    return REGISTERS_KNOWN && trace(PTRACE_TRACEME, 0, 0, 0);
}

/* ---- The init process ---- */

int tracer_open(struct tracer *tracer)
{
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) != 0)
        return -1;
    tracer->socket = pair[0];
    return setsockopt(pair[1], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) == 0 ? pair[1] : -1;
}

/* The kernel translates a pid that is sent as credentials into the watcher's namespace. */
static bool send_notice(const struct tracer *tracer, struct seccomp_notif *notice)
{
    union credentials control = {
        .header = {.cmsg_len = CMSG_LEN(sizeof(struct ucred)), SOL_SOCKET, SCM_CREDENTIALS}};
    memcpy(control.bytes + CMSG_LEN(0), &(struct ucred){notice->pid, getuid(), getgid()},
           sizeof(struct ucred));
    const struct msghdr packet = {.msg_iov = &(struct iovec){notice, sizeof *notice},
                                  .msg_iovlen = 1,
                                  .msg_control = &control,
                                  .msg_controllen = tracer->in_pid_namespace ? sizeof control : 0};
    return sendmsg(tracer->socket, &packet, MSG_NOSIGNAL) == sizeof *notice;
}

static bool receive_order(struct tracer *tracer, struct order *order)
{
    struct pollfd events[] = {{tracer->socket, POLLIN, 0}, {INIT_CHANNEL, POLLIN, 0}};
    poll(events, LENGTH_OF(events), poll_milliseconds(tracer->deadline - monotonic_seconds()));
    if (events[0].revents && channel_receive(tracer->socket, order, sizeof *order, NULL))
        return true;
    fd_close(&tracer->socket);
    return false;
}

/* Takes the thread's stop, if it has one, and returns its status, or 0. An exit is left for the reaper. */
static int take_stop(pid_t pid)
{
    siginfo_t child = {0};
    waitid(P_PID, pid, &child, WSTOPPED | WNOHANG | __WALL);
    return child.si_pid ? child.si_status : 0;
}

/* Returns the status of its next stop, or 0 if it has died or the box is ending. */
static int await_stop(const struct tracer *tracer, pid_t pid)
{
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    for (;;) {
        siginfo_t child = {0};
        if (waitid(P_PID, pid, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 || child.si_pid)
            return take_stop(pid);
        /* A dead main thread shows only once the others are reaped. */
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0 && child.si_pid &&
            child.si_code != CLD_TRAPPED && child.si_pid != tracer->command)
            waitpid(child.si_pid, NULL, __WALL);
        else if (monotonic_seconds() > tracer->deadline ||
                 poll(&(struct pollfd){INIT_CHANNEL, POLLIN, 0}, 1, 0) > 0)
            return 0;
        else
            sigtimedwait(&children, NULL, &(struct timespec){.tv_nsec = 10000000});
    }
}

static bool read_call(pid_t pid, struct __ptrace_syscall_info *call)
{
    return trace(PTRACE_GET_SYSCALL_INFO, pid, sizeof *call, (uintptr_t)call);
}

static bool is_ordered(const struct tracee *tracee, const struct __ptrace_syscall_info *call,
                       const struct order *order)
{
    return order && call->arch == tracee->call.arch && (long)call->seccomp.nr == order->number &&
           memcmp(call->seccomp.args, order->arguments, sizeof order->arguments) == 0;
}

/* Another thread could rewrite the code that this one runs, so only the ordered call may pass the filter. */
static bool run_to_end_of_call(const struct tracer *tracer, const struct tracee *tracee,
                               const struct order *order, long *result)
{
    for (;;) {
        struct __ptrace_syscall_info call;
        const int stop = trace(PTRACE_SYSCALL, tracee->pid, 0, 0) ? await_stop(tracer, tracee->pid) : 0;
        if (stop == SIGSTOP)
            continue;
        if ((stop != STOP_AT_CALL && stop != STOP_AT_FILTER) || !read_call(tracee->pid, &call) ||
            (stop == STOP_AT_FILTER && !is_ordered(tracee, &call, order)))
            return false;
        if (call.op == PTRACE_SYSCALL_INFO_EXIT) {
            *result = call.exit.rval;
            return true;
        }
    }
}

/* Skips the thread's own call, and keeps its signal handlers from running until it is given back. */
static bool divert(const struct tracer *tracer, struct tracee *tracee)
{
    const pid_t pid = tracee->pid;
    const uint64_t all = UINT64_MAX;
    long ignored;
    tracee->diverted = true;
    return registers_read(pid, &tracee->registers) &&
           trace(PTRACE_GETSIGMASK, pid, sizeof all, (uintptr_t)&tracee->signal_mask) &&
           trace(PTRACE_SETSIGMASK, pid, sizeof all, (uintptr_t)&all) &&
           registers_return(pid, &tracee->registers, -ENOSYS) &&
           run_to_end_of_call(tracer, tracee, NULL, &ignored);
}

static bool inject(const struct tracer *tracer, struct tracee *tracee, struct order *order, long *result)
{
    if (!tracee->diverted && !divert(tracer, tracee))
        return false;
    const uintptr_t place = tracee->call.stack_pointer - RED_ZONE - order->path_words * sizeof(long);
    *result = -EFAULT;
    for (size_t i = 0; i < order->path_words; i++)
        if (!trace(PTRACE_POKEDATA, tracee->pid, place + i * sizeof(long), order->path[i]))
            return true;
    if (order->path_words)
        order->arguments[1] = place;
    return registers_call(tracee->pid, &tracee->registers, order->number, order->arguments) &&
           run_to_end_of_call(tracer, tracee, order, result);
}

/* A diverted thread that may go on makes its call again, and the watcher is asked again. */
static bool give_back(const struct tracee *tracee, const struct order *answer)
{
    const pid_t pid = tracee->pid;
    struct registers registers = tracee->registers;
    if (!tracee->diverted)
        return answer->kind == ORDER_GO_ON ||
               (registers_read(pid, &registers) && registers_return(pid, &registers, answer->number));
    long arguments[3];
    memcpy(arguments, tracee->call.seccomp.args, sizeof arguments);
    return trace(PTRACE_SETSIGMASK, pid, sizeof tracee->signal_mask, (uintptr_t)&tracee->signal_mask) &&
           (answer->kind == ORDER_GO_ON ? registers_call(pid, &registers, tracee->call.seccomp.nr, arguments)
                                        : registers_return(pid, &registers, answer->number));
}

/* True if the thread may be resumed. */
static bool ask_watcher(struct tracer *tracer, pid_t pid)
{
    struct tracee tracee = {.pid = pid};
    if (!read_call(pid, &tracee.call))
        return false;
    struct seccomp_notif notice = {.pid = pid,
                                   .data = {.nr = tracee.call.seccomp.nr, .arch = tracee.call.arch}};
    memcpy(notice.data.args, tracee.call.seccomp.args, sizeof notice.data.args);
    if (!send_notice(tracer, &notice))
        return false;
    struct order order;
    for (bool whole = true; receive_order(tracer, &order);) {
        if (order.kind != ORDER_INJECT)
            return whole && give_back(&tracee, &order);
        long result;
        whole = whole && inject(tracer, &tracee, &order, &result);
        channel_send(tracer->socket, &(long){whole ? result : -ESRCH}, sizeof(long), NULL);
    }
    return false;
}

/*
 * SIGSTOP is dropped: each new thread starts with one, and a tracer of this kind could not tell when a
 * stopped thread is continued.
 */
static void pass_signal(const struct tracer *tracer, pid_t pid, int number)
{
    siginfo_t signal;
    const bool is_delivery = trace(PTRACE_GETSIGINFO, pid, 0, (uintptr_t)&signal);
    if (is_delivery && number == SIGSYS && signal.si_code == SIGNAL_FROM_FILTER)
        send_notice(tracer,
                    &(struct seccomp_notif){.pid = pid,
                                            .flags = TRACER_REFUSED,
                                            .data = {.nr = signal.si_syscall, .arch = signal.si_arch}});
    else
        trace(PTRACE_CONT, pid, 0, is_delivery && number != SIGSTOP ? number : 0);
}

void tracer_serve(struct tracer *tracer, pid_t pid)
{
    const int stop = take_stop(pid);
    if (!stop || tracer->socket < 0)
        return;
    const bool is_first = !tracer->has_options; /* the SIGTRAP after the command's exec */
    if (is_first)
        tracer->has_options = trace(PTRACE_SETOPTIONS, pid, 0, OPTIONS);
    if (stop == STOP_AT_FILTER && !ask_watcher(tracer, pid)) {
        /* It has died, or is in no state to go on. If the box is ending, the init process kills it. */
        if (tracer->socket >= 0)
            syscall(SYS_tkill, pid, SIGKILL);
    } else if (is_first || stop >> 8) {
        trace(PTRACE_CONT, pid, 0, 0);
    } else {
        pass_signal(tracer, pid, stop);
    }
}

/* ---- The watcher ---- */

bool tracer_receive(int socket, bool in_pid_namespace, struct seccomp_notif *notice)
{
    union credentials control = {.bytes = {0}};
    struct msghdr packet = {.msg_iov = &(struct iovec){notice, sizeof *notice},
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control};
    if (recvmsg(socket, &packet, 0) != sizeof *notice)
        return false;
    struct ucred sender;
    memcpy(&sender, control.bytes + CMSG_LEN(0), sizeof sender);
    if (in_pid_namespace)
        notice->pid = sender.pid;
    return true;
}

long tracer_inject(int socket, long number, const long arguments[3], const char *path)
{
    struct order order = {.kind = ORDER_INJECT, .number = number};
    memcpy(order.arguments, arguments, sizeof order.arguments);
    if (path) {
        const size_t length = strnlen(path, sizeof order.path - 1);
        memcpy(order.path, path, length);
        order.path_words = length / sizeof(long) + 1;
    }
    long result;
    if (!channel_send(socket, &order, sizeof order, NULL) || recv(socket, &result, sizeof result, 0) <= 0)
        result = -ESRCH;
    if (result < 0)
        errno = -result;
    return result < 0 ? -1 : result;
}

void tracer_answer(int socket, bool goes_on, long result)
{
    const struct order order = {.kind = goes_on ? ORDER_GO_ON : ORDER_RETURN, .number = result};
    channel_send(socket, &order, sizeof order, NULL);
}
