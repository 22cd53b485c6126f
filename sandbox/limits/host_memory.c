#include "sandbox/host.h"
#include "sandbox/limits/cgroup_home.h"

/* Where a version of cgroups keeps the limit, and the parts of memory.stat that the kernel cannot drop. */
struct memory_names {
    const char *limit, *anonymous, *shared;
};

static int64_t read_field(int folder, const char *file, const char *label)
{
    char text[16384];
    return kernel_read(folder, file, text, sizeof text) ? kernel_field(text, label) : -1;
}

/* Lowers `room` to what the cgroup at `path`, and each one above it, has left. */
static void fit_cgroups(uint64_t *room, char *path, struct memory_names names)
{
    for (char *last; (last = strrchr(path, '/')); *last = '\0') {
        SCOPED_FD int folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
        const int64_t limit = read_field(folder, names.limit, "");
        if (limit <= 0) /* no file, or "max" */
            continue;
        const int64_t used = read_field(folder, "memory.stat", names.anonymous) +
                             read_field(folder, "memory.stat", names.shared);
        const uint64_t left = used < limit ? (uint64_t)limit - (uint64_t)used : 0;
        *room = left < *room ? left : *room;
    }
}

uint64_t host_memory_room(void)
{
    const int64_t available_kb = read_field(AT_FDCWD, "/proc/meminfo", "MemAvailable:");
    uint64_t room = available_kb < 0 ? UINT64_MAX : (uint64_t)available_kb * 1024;
    struct cgroup_home home;
    cgroup_home_find(&home);
    fit_cgroups(&room, home.v2, (struct memory_names){"memory.max", "anon ", "shmem "});
    fit_cgroups(&room, home.v1[CGROUP_MEMORY],
                (struct memory_names){"memory.limit_in_bytes", "total_rss ", "total_shmem "});
    return room;
}

int64_t host_oom_kills(void)
{
    return read_field(AT_FDCWD, "/proc/vmstat", "oom_kill ");
}
