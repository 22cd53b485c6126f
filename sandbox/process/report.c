/* The verdict of a run, and the message that explains it. */
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>

#include "sandbox/process/state.h"

const char *box_verdict_name(enum box_verdict verdict)
{
    static const char *const names[] = {
        [BOX_OK] = "OK",   [BOX_RTE] = "RTE", [BOX_TLE] = "TLE", [BOX_OLE] = "OLE",
        [BOX_MLE] = "MLE", [BOX_SV] = "SV",   [BOX_JE] = "JE"};
    return names[verdict];
}

const char *box_tier_name(enum box_tier tier)
{
    static const char *const names[] = {
        [BOX_TIER_NAMESPACES] = "namespaces", [BOX_TIER_LANDLOCK] = "landlock", [BOX_TIER_NONE] = "none"};
    return names[tier];
}

const char *box_backend_name(enum box_backend backend)
{
    static const char *const names[] = {[BOX_BACKEND_POLLING] = "polling",
                                        [BOX_BACKEND_CGROUP_V1] = "cgroup-v1",
                                        [BOX_BACKEND_CGROUP_V2] = "cgroup-v2"};
    return names[backend];
}

static const struct {
    const char *name;
    enum box_verdict verdict;
} limit_table[] = {
    [BOX_LIMIT_PROCESSES] = {"processes", BOX_RTE},
    [BOX_LIMIT_WALL] = {"wall", BOX_TLE},
    [BOX_LIMIT_CPU] = {"cpu", BOX_TLE},
    [BOX_LIMIT_FILES] = {"files", BOX_OLE},
    [BOX_LIMIT_DISK] = {"disk", BOX_OLE},
    [BOX_LIMIT_OUTPUT] = {"output", BOX_OLE},
    [BOX_LIMIT_MEMORY] = {"memory", BOX_MLE},
};

const char *box_limit_name(enum box_limit limit)
{
    return limit_table[limit].name;
}

__attribute__((format(printf, 2, 3))) static void say(struct box_report *report, const char *format, ...)
{
    const size_t length = strlen(report->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->message + length, sizeof report->message - length, format, arguments);
    va_end(arguments);
}

static void explain_limit(const struct plan *plan, struct box_report *report)
{
    const struct box_limits *limits = &plan->limits;
    const bool building = plan->purpose == BOX_FOR_BUILDING;
    switch (report->limit) {
    case BOX_LIMIT_PROCESSES:
        say(report, "tried to have more than %u processes and threads at once. Use fewer.",
            limits->processes);
        break;
    case BOX_LIMIT_WALL:
        say(report, "was still running after %g s, having used %.2f s of CPU time. %s", limits->wall_seconds,
            report->cpu_seconds,
            report->cpu_seconds < report->wall_seconds / 10
                ? "It was mostly asleep or waiting: look for a sleep, a deadlock, a wait for input, or "
                  "output that was never flushed."
                : "Look for an endless loop, or make it faster.");
        break;
    case BOX_LIMIT_CPU:
        say(report, "used up its %g s of CPU time. %s", limits->cpu_seconds,
            building ? "A build should only compile: do not train or play in it."
                     : "Look for an endless loop, or make it faster.");
        break;
    case BOX_LIMIT_FILES:
        say(report, "made more than %u files and folders, or nested them too deeply. Make fewer.",
            limits->files);
        break;
    case BOX_LIMIT_DISK:
        say(report, "wrote more than %g MB to files. %s", (double)limits->disk_bytes / BOX_MB,
            building ? "Look for a huge initialised array, or data that the build generates."
                     : "Turn off debugging logs, and do not save weights.");
        break;
    case BOX_LIMIT_OUTPUT:
        say(report, "printed more than %g MB. %s", (double)limits->output_bytes / BOX_MB,
            building ? "Fix the first errors and warnings."
                     : "Remove debugging output, especially inside loops.");
        break;
    default:
        say(report, "needed more than its %g MB of memory. %s", (double)limits->memory_bytes / BOX_MB,
            building ? "Look for a huge initialised array, or an include or template that never ends."
                     : "Use smaller tables, and look for a leak or a container that keeps growing.");
    }
}

static void explain_refusal(struct box_report *report)
{
    const char *call = report->syscall;
    say(report, "made the system call %s, which the sandbox does not allow. ", call);
    if (strstr(call, "socket") || strcmp(call, "connect") == 0 || strcmp(call, "bind") == 0)
        say(report, "There is no network: remove the code that opens a connection.");
    else if (strchr(call, '('))
        say(report, "Build for this machine's own 64-bit interface.");
    else
        say(report,
            "Remove the code that makes this call. If a standard library makes it, tell the instructor.");
}

static const char *signal_advice(int signal)
{
    switch (signal) {
    case SIGSEGV:
    case SIGBUS:
        return "Look for an index out of range, a null or dangling pointer, or endless recursion.";
    case SIGABRT:
        return "An assertion failed, an exception was not caught, or the heap was corrupted.";
    case SIGFPE:
        return "Look for an integer division or remainder by zero.";
    case SIGILL:
    case SIGTRAP:
        return "Look for a function that ends without returning its value, or code built for another "
               "processor.";
    case SIGPIPE:
        return "It wrote to a pipe that nothing was reading.";
    default:
        return "Look for code that raises that signal.";
    }
}

static const char *start_advice(int cause)
{
    switch (cause) {
    case ENOENT:
        return "Check the name (a file in the working directory needs \"./\" before it), and that a script's "
               "first line names an installed interpreter and does not end in CRLF.";
    case EACCES:
        return "It must be an executable file that the box may read: try chmod +x.";
    case ENOEXEC:
        return "It was built for another system, or is a script with no #! line.";
    default:
        return "Check the command.";
    }
}

/* The kernel refuses a request for far more than the machine has, so no limit is ever reached. */
static bool was_refused_memory(const struct box_report *report)
{
    return memmem(report->error_tail, report->error_tail_length, "std::bad_alloc",
                  strlen("std::bad_alloc")) ||
           memmem(report->error_tail, report->error_tail_length, "MemoryError", strlen("MemoryError"));
}

static void explain_exit(const struct box *box, struct box_report *report)
{
    const int cause = box->end.exec_errno;
    const char *name = sigabbrev_np(report->signal);
    if (cause)
        say(report, "could not be started: %s: %s. %s", box->plan.command, strerror(cause),
            start_advice(cause));
    else if (report->killed)
        say(report, "was stopped by the judge.");
    else if (report->signal && name)
        say(report, "was ended by SIG%s (%s). %s", name, sigdescr_np(report->signal),
            signal_advice(report->signal));
    else if (report->signal)
        say(report, "was ended by signal %d. %s", report->signal, signal_advice(report->signal));
    else if (report->exit_code)
        say(report, "exited with status %d. It must exit with 0; its error output may say what went wrong.",
            report->exit_code);
    else
        say(report, "finished normally.");
}

static void say_failure(const char *cause, struct box_report *report)
{
    report->verdict = BOX_JE;
    say(report, "The sandbox failed: %s%s", cause, *cause && cause[strlen(cause) - 1] == '.' ? "" : ".");
}

void report_failure(const char *cause, struct box_report *report)
{
    *report = (struct box_report){.exit_code = -1};
    say_failure(cause, report);
}

static void say_starved(struct box_report *report)
{
    report->verdict = BOX_JE;
    report->starved = true;
    say(report, "The machine is too busy: the command waited for a core for %.1f of its %.1f s.",
        report->delay.seconds, report->wall_seconds);
}

/* Of the reasons why a command cannot be executed. Not EIO: a truncated program gives that. */
static bool is_machines_fault(int cause)
{
    return cause == EAGAIN || cause == ENOMEM || cause == ENFILE || cause == ESTALE;
}

static void say_not_executed(const struct box *box, struct box_report *report)
{
    struct box_error error;
    errno = box->end.exec_errno;
    failure_format(&error, true, "this machine could not start %s", box->plan.command);
    report->not_started = false;
    say_failure(error.message, report);
}

static void judge(const struct box *box, struct box_report *report)
{
    say(report, box->plan.purpose == BOX_FOR_BUILDING ? "The build " : "The program ");
    if (report->syscall[0]) {
        report->verdict = BOX_SV;
        explain_refusal(report);
    } else if (report->limit) {
        report->verdict = limit_table[report->limit].verdict;
        explain_limit(&box->plan, report);
    } else {
        report->verdict = report->killed || report->exit_code == 0 ? BOX_OK : BOX_RTE;
        explain_exit(box, report);
        if (report->verdict == BOX_RTE && was_refused_memory(report))
            say(report, " It seems to have asked for far more than its %g MB of memory at once.",
                (double)box->plan.limits.memory_bytes / BOX_MB);
    }
}

void report_fill(const struct box *box, struct box_report *report)
{
    const struct meter *meter = &box->meter;
    const int status = box->end.status;
    const bool known = box->end.kind == INIT_ENDED;
    *report = (struct box_report){
        .limit = box->output_exceeded && meter->passed < BOX_LIMIT_OUTPUT ? BOX_LIMIT_OUTPUT : meter->passed,
        .tier = box->plan.tier,
        .backend = meter->backend,
        .cpu_seconds = meter->cpu_seconds,
        .wall_seconds = box->end.wall_seconds,
        .delay = delay_so_far(&meter->delay),
        .peak_memory_bytes = meter->peak_memory_bytes,
        .not_started = box->end.exec_errno != 0,
        .exit_code = known && WIFEXITED(status) ? WEXITSTATUS(status) : -1,
        .signal = known && WIFSIGNALED(status) ? WTERMSIG(status) : 0,
        .error_tail_length = box->errors.tail.length,
        .output_tail_length = box->output_tail.length,
        .opened = box->watch.opened,
    };
    report->killed = box->kill_asked && box->end.stopped && report->signal == SIGKILL;
    memcpy(report->error_tail, box->errors.tail.bytes, box->errors.tail.length);
    memcpy(report->output_tail, box->output_tail.bytes, box->output_tail.length);
    snprintf(report->syscall, sizeof report->syscall, "%s", box->notify.refused);
    struct box_error error = box->error;
    errno = box->stream_errno;
    if (box->stream_errno)
        failure_format(&error, true, "the output could not be passed on");
    if (box->failed || box->stream_errno)
        say_failure(error.message, report);
    else if (!report->limit && is_machines_fault(box->end.exec_errno))
        say_not_executed(box, report);
    else if (meter->starved && report->limit == BOX_LIMIT_WALL && !report->syscall[0])
        say_starved(report);
    else
        judge(box, report);
}
