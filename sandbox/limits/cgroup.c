#include "sandbox/limits/cgroup.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

static void kill_members(int parent, const char *name)
{
    SCOPED_FD int folder = openat(parent, name, O_PATH | O_DIRECTORY | O_CLOEXEC);
    char members[4096];
    if (kernel_write(folder, "cgroup.kill", "1") ||
        !kernel_read(folder, "cgroup.procs", members, sizeof members))
        return;
    for (const char *line = members; strchr(line, '\n'); line = strchr(line, '\n') + 1) {
        const pid_t pid = kernel_field(line, ""); /* 0 for one in another pid namespace */
        if (pid > 0)
            kill(pid, SIGKILL);
    }
}

static bool remove_folder(int parent, const char *name)
{
    for (int tries = 0; unlinkat(parent, name, AT_REMOVEDIR) != 0; tries++) {
        if (errno != EBUSY || tries == 1000)
            return false;
        kill_members(parent, name);
        usleep(1000);
    }
    return true;
}

static bool write_number(int folder, const char *file, uint64_t number)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, number);
    return kernel_write(folder, file, text);
}

static int64_t read_number(int folder, const char *file, const char *label)
{
    char text[512];
    return kernel_read(folder, file, text, sizeof text) ? kernel_field(text, label) : -1;
}

static bool set_limits(const struct cgroup *cgroup, const struct box_limits *limits)
{
    const int memory = cgroup->folders[CGROUP_MEMORY];
    if (!write_number(cgroup->folders[CGROUP_PIDS], "pids.max", limits->processes))
        return false;
    /* The files for swap are absent where the kernel does not count it. */
    if (cgroup->backend == BOX_BACKEND_CGROUP_V2)
        return write_number(memory, "memory.max", limits->memory_bytes) &&
               (write_number(memory, "memory.swap.max", 0) || errno == ENOENT);
    return write_number(memory, "memory.limit_in_bytes", limits->memory_bytes) &&
           (write_number(memory, "memory.memsw.limit_in_bytes", limits->memory_bytes) ||
            write_number(memory, "memory.swappiness", 0));
}

static bool make_folders(struct cgroup *cgroup, const struct cgroup_home *home, struct box_error *error)
{
    const bool v2 = cgroup->backend == BOX_BACKEND_CGROUP_V2;
    for (int i = 0; i < CGROUP_CONTROLLER_COUNT; i++) {
        const char *parent = v2 ? home->v2 : home->v1[i];
        if (!*parent)
            return failure(error,
                           "the memory, pids and cpuacct controllers of cgroup v1 are not all mounted");
        int first = 0;
        while (!v2 && strcmp(home->v1[first], parent) != 0)
            first++;
        if (first == i && !locked_dir_make(&cgroup->dirs[i], parent, 0755, remove_folder))
            return failure_errno(error, "cannot make a cgroup in %s", parent);
        cgroup->folders[i] = cgroup->dirs[first].fd;
    }
    return true;
}

static bool set_up(struct cgroup *cgroup, const struct cgroup_home *home, const struct box_limits *limits,
                   struct box_error *error)
{
    const bool v2 = cgroup->backend == BOX_BACKEND_CGROUP_V2;
    if ((v2 && limits && !cgroup_home_prepare_v2(home, error)) || !make_folders(cgroup, home, error))
        return false;
    if (limits && !set_limits(cgroup, limits))
        return failure_errno(error, "cannot set a cgroup's limits");
    cgroup->cpu_counter =
        openat(cgroup->folders[CGROUP_CPU], v2 ? "cpu.stat" : "cpuacct.usage", O_RDONLY | O_CLOEXEC);
    return cgroup->cpu_counter >= 0 || failure_errno(error, "cannot read a cgroup's CPU time");
}

bool cgroup_make(struct cgroup *cgroup, enum box_backend backend, const struct cgroup_home *home,
                 const struct box_limits *limits, struct box_error *error)
{
    *cgroup = (struct cgroup){.backend = backend, .cpu_counter = -1};
    cgroup->memory_limit = limits ? limits->memory_bytes : 0;
    if (set_up(cgroup, home, limits, error))
        return true;
    cgroup_remove(cgroup);
    return false;
}

bool cgroup_open_for_joining(const struct cgroup *cgroup, struct fd_list *join_fds)
{
    /* Version 1 moves one thread, through `tasks`, without the machine-wide lock that cgroup.procs takes. */
    const bool v2 = cgroup->backend == BOX_BACKEND_CGROUP_V2;
    for (int i = 0; i < CGROUP_CONTROLLER_COUNT; i++) {
        if (!cgroup->dirs[i].remove)
            continue;
        const int fd = openat(cgroup->folders[i], v2 ? "." : "tasks", (v2 ? O_RDONLY : O_WRONLY) | O_CLOEXEC);
        if (fd < 0)
            return false;
        join_fds->fds[join_fds->count++] = fd;
    }
    return true;
}

uint64_t cgroup_peak_memory(const struct cgroup *cgroup)
{
    const char *file = cgroup->backend == BOX_BACKEND_CGROUP_V2 ? "memory.peak" : "memory.max_usage_in_bytes";
    const int64_t peak =
        cgroup->backend == BOX_BACKEND_POLLING ? -1 : read_number(cgroup->folders[CGROUP_MEMORY], file, "");
    return peak < 0 ? UINT64_MAX : (uint64_t)peak;
}

double cgroup_cpu_seconds(const struct cgroup *cgroup)
{
    if (cgroup->backend == BOX_BACKEND_POLLING)
        return 0;
    char text[512];
    kernel_reread(cgroup->cpu_counter, text, sizeof text);
    return cgroup->backend == BOX_BACKEND_CGROUP_V2 ? kernel_field(text, "usage_usec ") / 1e6
                                                    : kernel_field(text, "") / 1e9;
}

bool cgroup_refused_a_process(const struct cgroup *cgroup)
{
    return read_number(cgroup->folders[CGROUP_PIDS], "pids.events", "max ") > 0;
}

/* The page cache takes a cgroup to its limit with no harm done, so only a kill counts. */
enum cgroup_memory cgroup_memory_state(const struct cgroup *cgroup)
{
    const int memory = cgroup->folders[CGROUP_MEMORY];
    const bool v2 = cgroup->backend == BOX_BACKEND_CGROUP_V2;
    if (read_number(memory, v2 ? "memory.events" : "memory.oom_control", "oom_kill ") <= 0)
        return CGROUP_MEMORY_FINE;
    const bool at_limit = v2 ? read_number(memory, "memory.events", "oom ") > 0
                             : cgroup_peak_memory(cgroup) >= cgroup->memory_limit / 10 * 9;
    return at_limit ? CGROUP_MEMORY_OVER_LIMIT : CGROUP_MEMORY_STARVED;
}

void cgroup_remove(struct cgroup *cgroup)
{
    if (cgroup->backend != BOX_BACKEND_POLLING)
        fd_close(&cgroup->cpu_counter);
    for (int i = 0; i < CGROUP_CONTROLLER_COUNT; i++)
        locked_dir_release(&cgroup->dirs[i]);
    *cgroup = (struct cgroup){0};
}
