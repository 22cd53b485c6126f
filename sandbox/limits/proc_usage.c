#include "sandbox/limits/proc_usage.h"

#include <dirent.h>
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

uint64_t census_machine_tasks(void)
{
    return load_field('/');
}

static void enrol(pid_t pid, void *context)
{
    struct census *census = context;
    struct census_member member = {.pid = pid};
    if (pid == census->keeper || getsid(pid) != census->keeper)
        return;
    for (size_t i = 0; i < census->count; i++)
        if (census->members[i].pid == pid)
            return;
    if (census->count == census->capacity) {
        struct census_member *members = reallocarray(census->members, 2 * census->count + 8, sizeof member);
        if (!members)
            return;
        census->members = members;
        census->capacity = 2 * census->count + 8;
    }
    if (clock_getcpuclockid(pid, &member.clock) == 0)
        census->members[census->count++] = member;
}

/*
 * Searching all of /proc is dear on a busy machine, so mostly only the numbers given out since the last time
 * are tried. That can miss a process that is being born, and containers can fake the newest number, so all
 * are searched now and then. A thread's number has no process clock, and is not enrolled.
 */
static bool search(struct census *census)
{
    const int64_t last = census->newest_pid, newest = load_field(' ');
    const double now = monotonic_seconds();
    census->newest_pid = newest;
    if (newest < last || newest - last > NEW_PID_LIMIT || now - census->searched_at >= SEARCH_PERIOD) {
        census->searched_at = now;
        return each_process(enrol, census);
    }
    for (int64_t pid = last; pid <= newest; pid++)
        if (pid > 0)
            enrol(pid, census);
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

static DIR *open_threads(pid_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    return opendir(path);
}

/* When the main thread has exited, only the others show the process's memory. */
static void read_live_thread(pid_t pid, char status[STATUS_SIZE])
{
    DIR *threads = open_threads(pid);
    if (!threads)
        return;
    for (const struct dirent *entry; kernel_field(status, "RssAnon:") < 0 && (entry = readdir(threads));)
        read_of(kernel_field(entry->d_name, ""), "status", status, STATUS_SIZE);
    closedir(threads);
}

static uint64_t count_member(struct census *census, pid_t pid)
{
    char status[STATUS_SIZE];
    if (!read_of(pid, "status", status, sizeof status))
        return 0;
    const int64_t threads = kernel_field(status, "Threads:");
    census->tasks += threads > 1 ? threads : 1;
    if (threads > 1 && kernel_field(status, "RssAnon:") < 0)
        read_live_thread(pid, status);
    const uint64_t mapped = bytes_of(status, "RssFile:");
    census->mapped_bytes = mapped > census->mapped_bytes ? mapped : census->mapped_bytes;
    return bytes_of(status, "RssAnon:") + bytes_of(status, "RssShmem:") + bytes_of(status, "VmSwap:");
}

bool census_take(struct census *census)
{
    if (!search(census))
        return false;
    census->tasks = census->memory_bytes = census->largest_bytes = census->mapped_bytes = 0;
    /* Parents come before their children, so one that is reaped meanwhile is not counted twice. */
    census->reaped_seconds = reaped_seconds(census->keeper);
    for (size_t i = 0; i < census->count; i++) {
        census->reaped_seconds += reaped_seconds(census->members[i].pid);
        const uint64_t bytes = count_member(census, census->members[i].pid);
        census->memory_bytes += bytes;
        census->largest_bytes = bytes > census->largest_bytes ? bytes : census->largest_bytes;
    }
    return true;
}

uint64_t census_exact_memory(const struct census *census)
{
    uint64_t total = 0;
    for (size_t i = 0; i < census->count; i++) {
        char text[STATUS_SIZE];
        const pid_t pid = census->members[i].pid;
        if (read_of(pid, "smaps_rollup", text, sizeof text) && kernel_field(text, "Pss_Anon:") >= 0)
            total += bytes_of(text, "Pss_Anon:") + bytes_of(text, "Pss_Shmem:") + bytes_of(text, "SwapPss:");
        else
            total += count_member(&(struct census){0}, pid);
    }
    return total;
}

double census_cpu_seconds(struct census *census)
{
    double living = 0;
    size_t kept = 0;
    for (size_t i = 0; i < census->count; i++) {
        struct census_member member = census->members[i];
        struct timespec spent;
        if (clock_gettime(member.clock, &spent) != 0) {
            census->vanished_seconds += member.cpu_seconds;
            continue;
        }
        member.cpu_seconds = spent.tv_sec + spent.tv_nsec / 1e9;
        living += member.cpu_seconds;
        census->members[kept++] = member;
    }
    census->count = kept;
    /* The children of a process that ignores SIGCHLD are never reaped, and short-lived ones never seen. */
    const double seen = census->vanished_seconds, reaped = census->reaped_seconds;
    return living + (seen > reaped ? seen : reaped);
}

bool census_set_cores(struct census *census, const cpu_set_t *cores)
{
    bool set = search(census);
    for (size_t i = 0; i < census->count; i++) {
        const pid_t pid = census->members[i].pid;
        /* A member may have died since it was enrolled, and its number be another's. */
        DIR *threads = getsid(pid) == census->keeper ? open_threads(pid) : NULL;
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
    const pid_t keeper = *(const pid_t *)context, group = getpgid(pid);
    if (group > 1 && getsid(pid) == keeper)
        kill(-group, SIGKILL);
}

void census_kill_all(pid_t keeper)
{
    each_process(kill_group_of, &keeper);
}

void census_free(struct census *census)
{
    free(census->members);
    *census = (struct census){0};
}
