#include "sandbox/limits/delay.h"

#include <dirent.h>
#include <stdio.h>
#include <time.h>

#define PAUSE_PER_THREAD 0.002 /* seconds between readings, which keeps their cost near 1% of a core */
#define STEAL_PAUSE 0.25       /* /proc/stat counts in hundredths of a second */
/*
 * The scheduler gives a thread most of a millisecond at least. One whose turns are far shorter gives its core
 * away, by yielding or by tiny sleeps, and goes to the back of the queue each time. Only a little of that
 * wait counts.
 */
#define SHORT_TURN 100e-6
#define SHORT_TURN_WAIT_FACTOR 4

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

double delay_of_thread(const struct delayed_thread *thread, struct thread_times times, double box_cpu)
{
    const double others = greater(box_cpu - thread->box_cpu_at_birth - times.cpu_seconds, 0);
    const double wait = times.cpu_seconds < SHORT_TURN * (double)times.switches
                            ? lesser(times.wait_seconds, SHORT_TURN_WAIT_FACTOR * times.cpu_seconds)
                            : times.wait_seconds;
    return thread->delay_at_birth + greater(wait - others, 0);
}

static bool read_times(int folder, pid_t thread, struct thread_times *times)
{
    char path[32], text[128], *at = text;
    snprintf(path, sizeof path, "%d/schedstat", thread);
    if (!kernel_read(folder, path, text, sizeof text))
        return false;
    times->cpu_seconds = (double)strtoull(at, &at, 10) / 1e9;
    times->wait_seconds = (double)strtoull(at, &at, 10) / 1e9;
    times->switches = strtoull(at, NULL, 10);
    return true;
}

/* Adds it if it is new. NULL if memory ran out. */
static struct delayed_thread *find_thread(struct delay_meter *meter, pid_t id)
{
    for (size_t i = 0; i < meter->count; i++)
        if (meter->threads[i].id == id)
            return &meter->threads[i];
    struct delayed_thread *threads = array_grown(meter->threads, meter->count, 1, sizeof *threads);
    if (!threads)
        return NULL;
    meter->threads = threads;
    threads[meter->count] = (struct delayed_thread){
        .id = id, .delay_at_birth = meter->queued_seconds, .box_cpu_at_birth = meter->box_cpu};
    return &threads[meter->count++];
}

/* Returns the largest delay that one of its threads proves. */
static double read_process(struct delay_meter *meter, pid_t pid, double box_cpu)
{
    DIR *folder = proc_usage_open_threads(pid);
    if (!folder)
        return 0;
    double delay = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const pid_t id = (pid_t)kernel_field(entry->d_name, "");
        struct thread_times times;
        struct delayed_thread *thread =
            id > 0 && read_times(dirfd(folder), id, &times) ? find_thread(meter, id) : NULL;
        if (!thread)
            continue;
        meter->switches += times.switches > thread->switches ? times.switches - thread->switches : 0;
        thread->switches = times.switches;
        thread->seen = true;
        delay = greater(delay, delay_of_thread(thread, times, box_cpu));
    }
    closedir(folder);
    return delay;
}

static void forget_the_dead(struct delay_meter *meter)
{
    size_t kept = 0;
    for (size_t i = 0; i < meter->count; i++)
        if (meter->threads[i].seen) {
            meter->threads[kept] = meter->threads[i];
            meter->threads[kept++].seen = false;
        }
    meter->count = kept;
}

/* A virtual machine's host takes time from whatever runs, so the box loses its share by CPU time. */
static void read_steal(struct delay_meter *meter, double box_cpu, double now)
{
    enum {
        USER,
        NICE,
        SYSTEM,
        IDLE,
        IOWAIT,
        IRQ,
        SOFTIRQ,
        STEAL,
        FIELDS
    };
    char text[256], *at = text + strlen("cpu");
    if (now < meter->steal_read_at + STEAL_PAUSE || box_cpu == meter->cpu_at_steal ||
        !kernel_read(AT_FDCWD, "/proc/stat", text, sizeof text) || strncmp(text, "cpu ", 4) != 0)
        return;
    double field[FIELDS];
    for (int i = 0; i < FIELDS; i++)
        field[i] = (double)strtoull(at, &at, 10) / (double)sysconf(_SC_CLK_TCK);
    const double busy = field[USER] + field[NICE] + field[SYSTEM] + field[IRQ] + field[SOFTIRQ];
    const double stolen = field[STEAL] - meter->machine_steal, used = box_cpu - meter->cpu_at_steal;
    /* Waking an idle core counts as stolen too, so a sleeper's share is of one whole core at least. */
    const double all = greater(busy - meter->machine_busy, now - meter->steal_read_at - stolen);
    if (meter->steal_read_at && stolen > 0 && used > 0)
        meter->stolen_seconds += stolen * used / greater(all, used);
    meter->steal_read_at = now;
    meter->cpu_at_steal = box_cpu;
    meter->machine_steal = field[STEAL];
    meter->machine_busy = busy;
}

void delay_read(struct delay_meter *meter, const struct proc_usage *usage, double box_cpu)
{
    const double now = monotonic_seconds();
    struct timespec watcher;
    if (now < meter->next_reading || clock_gettime(CLOCK_THREAD_CPUTIME_ID, &watcher) != 0)
        return;
    read_steal(meter, box_cpu, now);
    const double own = box_cpu + (double)watcher.tv_sec + (double)watcher.tv_nsec / 1e9;
    double delay = meter->queued_seconds;
    for (size_t i = 0; i < usage->count; i++)
        delay = greater(delay, read_process(meter, usage->members[i].pid, own));
    forget_the_dead(meter);
    meter->queued_seconds = delay;
    meter->box_cpu = own;
    meter->next_reading = now + PAUSE_PER_THREAD * (double)meter->count;
}

void delay_free(struct delay_meter *meter)
{
    free(meter->threads);
    meter->threads = NULL;
    meter->count = 0;
}
