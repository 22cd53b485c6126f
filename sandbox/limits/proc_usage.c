#include "sandbox/limits/proc_usage.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>

enum {
    KB = 1024,
    STATUS_SIZE = 4096,
    NEW_PID_LIMIT = 500,
};

#define SEARCH_PERIOD 0.1 /* seconds */

static bool read_of(pid_t pid, const char *file, char *text, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, file);
    return kernel_read(AT_FDCWD, path, text, size);
}

static uint64_t bytes_of(const char *text, const char *label)
{
    const int64_t kilobytes = kernel_field(text, label);
    return kilobytes > 0 ? kilobytes * KB : 0;
}

/* /proc/loadavg ends "RUNNING/TASKS NEWEST_PID". Gives the number after the last `mark`. */
static int64_t load_field(char mark)
{
    char text[128];
    const char *found =
        kernel_read(AT_FDCWD, "/proc/loadavg", text, sizeof text) ? strrchr(text, mark) : NULL;
    return found ? kernel_field(found + 1, "") : 0;
}

uint64_t proc_usage_machine_tasks(void)
{
    return load_field('/');
}

static void add_member(pid_t pid, void *context)
{
    struct proc_usage *usage = context;
    struct proc_member member = {.pid = pid};
    if (pid == usage->init_pid || getsid(pid) != usage->init_pid)
        return;
    for (size_t i = 0; i < usage->count; i++)
        if (usage->members[i].pid == pid)
            return;
    struct proc_member *members = array_grown(usage->members, usage->count, 1, sizeof member);
    if (!members)
        return;
    usage->members = members;
    if (clock_getcpuclockid(pid, &member.clock) == 0)
        usage->members[usage->count++] = member;
}

/*
 * Searching all of /proc is slow on a busy machine, so mostly only the numbers given out since the last time
 * are tried. That can miss a process that is just starting, and containers can fake the newest number, so all
 * are searched now and then. A thread's number has no process clock, and is not added.
 */
static bool search(struct proc_usage *usage)
{
    const int64_t last = usage->newest_pid, newest = load_field(' ');
    const double now = monotonic_seconds();
    usage->newest_pid = newest;
    if (newest < last || newest - last > NEW_PID_LIMIT || now - usage->searched_at >= SEARCH_PERIOD) {
        usage->searched_at = now;
        return each_process(add_member, usage);
    }
    for (int64_t pid = last; pid <= newest; pid++)
        if (pid > 0)
            add_member(pid, usage);
    return true;
}

/* Fields 16 and 17 of stat. The name before them may hold anything. */
static double reaped_seconds(pid_t pid)
{
    char text[1024];
    char *at = read_of(pid, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
    for (int field = 2; at && field < 16; field++)
        at = strchr(at + 1, ' ');
    if (!at)
        return 0;
    const double user = strtoull(at, &at, 10);
    return (user + strtoull(at, NULL, 10)) / sysconf(_SC_CLK_TCK);
}

DIR *proc_usage_open_threads(pid_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    return opendir(path);
}

/* When the main thread has exited, only the others show the process's memory. */
static void read_live_thread(pid_t pid, char status[STATUS_SIZE])
{
    DIR *threads = proc_usage_open_threads(pid);
    if (!threads)
        return;
    for (const struct dirent *entry; kernel_field(status, "RssAnon:") < 0 && (entry = readdir(threads));)
        read_of(kernel_field(entry->d_name, ""), "status", status, STATUS_SIZE);
    closedir(threads);
}

static uint64_t count_member(struct proc_usage *usage, pid_t pid)
{
    char status[STATUS_SIZE];
    if (!read_of(pid, "status", status, sizeof status))
        return 0;
    const int64_t threads = kernel_field(status, "Threads:");
    usage->tasks += threads > 1 ? threads : 1;
    if (threads > 1 && kernel_field(status, "RssAnon:") < 0)
        read_live_thread(pid, status);
    const uint64_t mapped = bytes_of(status, "RssFile:");
    usage->mapped_bytes = mapped > usage->mapped_bytes ? mapped : usage->mapped_bytes;
    return bytes_of(status, "RssAnon:") + bytes_of(status, "RssShmem:") + bytes_of(status, "VmSwap:");
}

bool proc_usage_read(struct proc_usage *usage)
{
    if (!search(usage))
        return false;
    usage->tasks = usage->memory_bytes = usage->largest_bytes = usage->mapped_bytes = 0;
    /* Parents come before their children, so one that is reaped meanwhile is not counted twice. */
    usage->reaped_seconds = reaped_seconds(usage->init_pid);
    for (size_t i = 0; i < usage->count; i++) {
        usage->reaped_seconds += reaped_seconds(usage->members[i].pid);
        const uint64_t bytes = count_member(usage, usage->members[i].pid);
        usage->memory_bytes += bytes;
        usage->largest_bytes = bytes > usage->largest_bytes ? bytes : usage->largest_bytes;
    }
    return true;
}

uint64_t proc_usage_exact_memory(const struct proc_usage *usage)
{
    uint64_t total = 0;
    for (size_t i = 0; i < usage->count; i++) {
        char text[STATUS_SIZE];
        const pid_t pid = usage->members[i].pid;
        if (read_of(pid, "smaps_rollup", text, sizeof text) && kernel_field(text, "Pss_Anon:") >= 0)
            total += bytes_of(text, "Pss_Anon:") + bytes_of(text, "Pss_Shmem:") + bytes_of(text, "SwapPss:");
        else
            total += count_member(&(struct proc_usage){0}, pid);
    }
    return total;
}

double proc_usage_cpu_seconds(struct proc_usage *usage)
{
    double living = 0;
    size_t kept = 0;
    for (size_t i = 0; i < usage->count; i++) {
        struct proc_member member = usage->members[i];
        struct timespec spent;
        if (clock_gettime(member.clock, &spent) != 0) {
            usage->vanished_seconds += member.cpu_seconds;
            continue;
        }
        member.cpu_seconds = spent.tv_sec + spent.tv_nsec / 1e9;
        living += member.cpu_seconds;
        usage->members[kept++] = member;
    }
    usage->count = kept;
    /* The children of a process that ignores SIGCHLD are never reaped, and short-lived ones never seen. */
    const double seen = usage->vanished_seconds, reaped = usage->reaped_seconds;
    return living + (seen > reaped ? seen : reaped);
}

bool proc_usage_set_cores(struct proc_usage *usage, const cpu_set_t *cores)
{
    bool set = search(usage);
    for (size_t i = 0; i < usage->count; i++) {
        const pid_t pid = usage->members[i].pid;
        /* A member may have died since it was added, and its number be another's. */
        DIR *threads = getsid(pid) == usage->init_pid ? proc_usage_open_threads(pid) : NULL;
        if (!threads)
            continue;
        for (const struct dirent *entry; (entry = readdir(threads));) {
            const pid_t thread = kernel_field(entry->d_name, "");
            set &= thread <= 0 || sched_setaffinity(thread, sizeof *cores, cores) == 0 || errno == ESRCH;
        }
        closedir(threads);
    }
    return set;
}

static void kill_group_of(pid_t pid, void *context)
{
    const pid_t init_pid = *(const pid_t *)context, group = getpgid(pid);
    if (group > 1 && getsid(pid) == init_pid)
        kill(-group, SIGKILL);
}

void proc_usage_kill_all(pid_t init_pid)
{
    each_process(kill_group_of, &init_pid);
}

void proc_usage_free(struct proc_usage *usage)
{
    free(usage->members);
    *usage = (struct proc_usage){0};
}
