#include "sandbox/limits/meter.h"

#include <signal.h>
#include <sys/statfs.h>
#include <sys/wait.h>

#include "sandbox/files/tree.h"
#include "sandbox/host.h"

#define LONGEST_PAUSE 0.100
#define USUAL_PAUSE 0.010
#define SHORTEST_PAUSE 0.001
#define MACHINE_OUT_OF_MEMORY "the machine ran out of memory while the box was under its limit"
#define FASTEST_GROWTH 4e9 /* bytes of fresh memory a second */

static void note(struct meter *meter, bool passed, enum box_limit limit)
{
    if (passed && limit > meter->passed)
        meter->passed = limit;
}

static void raise_to(uint64_t *peak, uint64_t value)
{
    *peak = value > *peak ? value : *peak;
}

void meter_open(struct meter *meter, const struct plan *plan, const struct cgroup_home *home, pid_t init_pid)
{
    struct box_error ignored;
    struct box_limits limits = plan->limits;
    /* A cgroup counts files in a tmpfs as memory, but they have a limit of their own. */
    if (plan->tier == BOX_TIER_NAMESPACES)
        limits.memory_bytes += plan_disk_ceiling(plan) + PLAN_DISK_SLACK;
    *meter = (struct meter){.plan = plan, .usage.init_pid = init_pid, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!cgroup_make(&meter->cgroup, BOX_BACKEND_CGROUP_V2, home, &limits, &ignored))
        cgroup_make(&meter->cgroup, BOX_BACKEND_CGROUP_V1, home, &limits, &ignored);
    meter->backend = meter->cgroup.backend;
    if (meter->backend != BOX_BACKEND_POLLING)
        return;
    meter->oom_kills = host_oom_kills();
    /* /proc loses the CPU time of a child whose parent ignores SIGCHLD, and even a bare cgroup keeps it. */
    cgroup_make(&meter->cgroup, BOX_BACKEND_CGROUP_V2, home, NULL, &ignored);
}

static bool add_up(const struct tree_entry *entry, void *context)
{
    struct disk_use *use = context;
    use->files++;
    use->bytes += S_ISREG(entry->status.st_mode) ? entry->status.st_size : 0;
    return true;
}

static bool measure_disk(const struct meter *meter, struct disk_use *use)
{
    *use = (struct disk_use){0};
    if (meter->plan->tier != BOX_TIER_NAMESPACES)
        return tree_walk(meter->plan->scratch.fd, &(struct tree_walk){add_up, use, .force = true});
    struct statfs status;
    if (fstatfs(meter->work, &status) != 0)
        return false;
    use->bytes = (status.f_blocks - status.f_bfree) * status.f_bsize;
    use->files = status.f_files - status.f_ffree;
    return true;
}

bool meter_start(struct meter *meter, int work)
{
    meter->work = work;
    meter->started_at = monotonic_seconds();
    return measure_disk(meter, &meter->disk_at_start);
}

static void read_disk(struct meter *meter)
{
    const struct box_limits *limits = &meter->plan->limits;
    const struct disk_use *start = &meter->disk_at_start;
    const double before = monotonic_seconds();
    struct disk_use use;
    /* A tree that cannot be walked is too deep, or is being locked against us as we go. */
    if (!measure_disk(meter, &use)) {
        if (errno == ENAMETOOLONG || errno == EACCES)
            note(meter, true, BOX_LIMIT_FILES);
        else
            meter->problem = "the box's files could not be measured";
    }
    note(meter, use.bytes > start->bytes + limits->disk_bytes, BOX_LIMIT_DISK);
    note(meter, use.files > start->files + limits->files, BOX_LIMIT_FILES);
    const double after = monotonic_seconds();
    meter->next_disk_reading = after + 4 * (after - before);
}

static void read_cgroup(struct meter *meter)
{
    if (meter->backend == BOX_BACKEND_POLLING)
        return;
    const enum cgroup_memory memory = cgroup_memory_state(&meter->cgroup);
    if (memory == CGROUP_MEMORY_STARVED)
        meter->problem = MACHINE_OUT_OF_MEMORY;
    note(meter, memory == CGROUP_MEMORY_OVER_LIMIT, BOX_LIMIT_MEMORY);
    note(meter, cgroup_refused_a_process(&meter->cgroup), BOX_LIMIT_PROCESSES);
}

/* Counting shared pages once means walking page tables, so it gets at most a fifth of our time. */
static bool count_exactly(struct meter *meter, uint64_t *memory)
{
    const double before = monotonic_seconds();
    if (before < meter->next_exact_reading)
        return false;
    *memory = proc_usage_exact_memory(&meter->usage);
    const double after = monotonic_seconds();
    meter->next_exact_reading = after + 4 * (after - before);
    return true;
}

/* Returns the memory in use. */
static uint64_t read_proc_usage(struct meter *meter)
{
    const struct box_limits *limits = &meter->plan->limits;
    struct proc_usage *usage = &meter->usage;
    if (!proc_usage_read(usage))
        meter->problem = "/proc could not be read";
    raise_to(&meter->peak_mapped_bytes, usage->mapped_bytes);
    note(meter, usage->tasks > limits->processes, BOX_LIMIT_PROCESSES);
    uint64_t memory = usage->memory_bytes;
    const bool several = usage->count > 1;
    /* Beside a compiler, make and the shell are too small to be worth an exact count. */
    if (memory <= limits->memory_bytes && memory - usage->largest_bytes < BOX_MB)
        memory = usage->largest_bytes;
    else if (several && memory > meter->peak_memory_bytes && !count_exactly(meter, &memory))
        return meter->peak_memory_bytes;
    /* The child of a vfork shows all its parent's memory as its own for a moment, so look twice. */
    const bool over = memory > limits->memory_bytes;
    if (!over || !several || meter->memory_was_over) {
        raise_to(&meter->peak_memory_bytes, memory);
        note(meter, over, BOX_LIMIT_MEMORY);
    }
    meter->memory_was_over = over;
    return memory;
}

/* Each count can only miss some time, so the largest is the best. Hold the lock. */
static void count_cpu(struct meter *meter, double seconds)
{
    meter->cpu_seconds = seconds > meter->cpu_seconds ? seconds : meter->cpu_seconds;
}

double meter_cpu_seconds(struct meter *meter)
{
    pthread_mutex_lock(&meter->lock);
    if (!meter->finished)
        count_cpu(meter, cgroup_cpu_seconds(&meter->cgroup));
    if (!meter->finished && meter->backend == BOX_BACKEND_POLLING) {
        if (!meter->usage.count)
            proc_usage_read(&meter->usage);
        count_cpu(meter, proc_usage_cpu_seconds(&meter->usage));
    }
    const double seconds = meter->cpu_seconds;
    pthread_mutex_unlock(&meter->lock);
    return seconds;
}

uint64_t meter_tasks(struct meter *meter)
{
    pthread_mutex_lock(&meter->lock);
    const uint64_t tasks = meter->usage.tasks;
    pthread_mutex_unlock(&meter->lock);
    return tasks;
}

struct box_delay meter_delay(struct meter *meter)
{
    pthread_mutex_lock(&meter->lock);
    const struct box_delay delay = delay_so_far(&meter->delay);
    pthread_mutex_unlock(&meter->lock);
    return delay;
}

bool meter_set_cores(struct meter *meter, const cpu_set_t *cores)
{
    pthread_mutex_lock(&meter->lock);
    const bool set = !meter->finished && proc_usage_set_cores(&meter->usage, cores);
    pthread_mutex_unlock(&meter->lock);
    return set;
}

static double between(double value, double least, double most)
{
    return value < least ? least : value > most ? most : value;
}

/* Where the kernel holds memory, processes and files, the pauses grow with the box's age. */
static double next_pause(const struct meter *meter, double now)
{
    const struct box_limits *limits = &meter->plan->limits;
    if (meter->backend == BOX_BACKEND_POLLING)
        return between(((double)limits->memory_bytes - meter->memory_bytes) / FASTEST_GROWTH, SHORTEST_PAUSE,
                       USUAL_PAUSE);
    if (meter->plan->tier != BOX_TIER_NAMESPACES || meter->memory_was_over)
        return USUAL_PAUSE;
    const double by_age = (now - meter->started_at) / 10,
                 by_cpu = (limits->cpu_seconds - meter->cpu_read) / 4;
    return between(by_age < by_cpu ? by_age : by_cpu, USUAL_PAUSE, LONGEST_PAUSE);
}

static bool is_out_of_wall_time(const struct meter *meter, double elapsed)
{
    return elapsed - delay_so_far(&meter->delay).seconds >= meter->plan->limits.wall_seconds;
}

double meter_read(struct meter *meter)
{
    const double now = monotonic_seconds(), cpu = meter_cpu_seconds(meter);
    note(meter, meter->plan->patient && is_out_of_wall_time(meter, now - meter->started_at), BOX_LIMIT_WALL);
    /* A box that has not run has not changed. A tournament keeps many such open. */
    if (cpu == meter->cpu_read && now < meter->read_at + LONGEST_PAUSE)
        return next_pause(meter, now);
    meter->read_at = now;
    meter->cpu_read = cpu;
    pthread_mutex_lock(&meter->lock);
    if (meter->backend != BOX_BACKEND_POLLING)
        proc_usage_cpu_seconds(&meter->usage); /* which forgets the dead */
    meter->memory_bytes = read_proc_usage(meter);
    pthread_mutex_unlock(&meter->lock);
    const double used = meter_cpu_seconds(meter);
    note(meter, used >= meter->plan->limits.cpu_seconds, BOX_LIMIT_CPU);
    pthread_mutex_lock(&meter->lock);
    delay_read(&meter->delay, &meter->usage, used);
    pthread_mutex_unlock(&meter->lock);
    read_cgroup(meter);
    if (monotonic_seconds() >= meter->next_disk_reading)
        read_disk(meter);
    return next_pause(meter, now);
}

/*
 * The kernel's high-water mark sees what falls between readings, but counts mapped files and the judge too.
 * A cgroup's peak counts neither the judge nor files that were cached already, so it bounds the mark.
 */
static void read_high_water(struct meter *meter, const struct init_message *end)
{
    const uint64_t mark = end->usage.ru_maxrss * UINT64_C(1024), limit = meter->plan->limits.memory_bytes;
    const uint64_t inherited = end->inherited_rss_kb * UINT64_C(1024);
    const bool is_own = inherited < 4 * BOX_MB || mark > inherited + 4 * BOX_MB;
    if (is_own && mark > meter->peak_mapped_bytes && !meter->plan->folder.share_count) {
        const uint64_t own = mark - meter->peak_mapped_bytes, bound = cgroup_peak_memory(&meter->cgroup);
        raise_to(&meter->peak_memory_bytes, own < bound ? own : bound);
    }
    note(meter, meter->peak_memory_bytes > limit, BOX_LIMIT_MEMORY);
    if (meter->passed == BOX_LIMIT_MEMORY)
        raise_to(&meter->peak_memory_bytes, limit);
}

static double seconds_of(struct timeval time)
{
    return time.tv_sec + time.tv_usec / 1e6;
}

/* In polling, the only sign is a SIGKILL that nobody here sent, while the kernel was killing for memory. */
static bool was_killed_for_memory(const struct meter *meter, const struct init_message *end)
{
    const bool killed = WIFSIGNALED(end->status) ? WTERMSIG(end->status) == SIGKILL
                                                 : WEXITSTATUS(end->status) == 128 + SIGKILL; /* a shell's */
    return meter->backend == BOX_BACKEND_POLLING && killed && !end->stopped && !meter->passed &&
           host_oom_kills() > meter->oom_kills;
}

void meter_finish(struct meter *meter, const struct init_message *end)
{
    const double reaped = seconds_of(end->usage.ru_utime) + seconds_of(end->usage.ru_stime);
    read_cgroup(meter);
    read_disk(meter);
    read_high_water(meter, end);
    pthread_mutex_lock(&meter->lock);
    count_cpu(meter, cgroup_cpu_seconds(&meter->cgroup));
    if (meter->backend == BOX_BACKEND_POLLING)
        count_cpu(meter, reaped);
    meter->finished = true;
    pthread_mutex_unlock(&meter->lock);
    note(meter, meter->cpu_seconds >= meter->plan->limits.cpu_seconds, BOX_LIMIT_CPU);
    meter->starved = end->timed_out && meter->plan->patient && !meter->passed &&
                     !is_out_of_wall_time(meter, end->wall_seconds);
    note(meter, end->timed_out, BOX_LIMIT_WALL);
    note(meter, WIFSIGNALED(end->status) && WTERMSIG(end->status) == SIGXFSZ, BOX_LIMIT_DISK);
    if (was_killed_for_memory(meter, end))
        meter->problem = MACHINE_OUT_OF_MEMORY;
    meter_close(meter);
}

void meter_close(struct meter *meter)
{
    pthread_mutex_lock(&meter->lock);
    meter->finished = true;
    cgroup_remove(&meter->cgroup);
    proc_usage_free(&meter->usage);
    delay_free(&meter->delay);
    pthread_mutex_unlock(&meter->lock);
}
