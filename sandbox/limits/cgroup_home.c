#include "sandbox/limits/cgroup_home.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>

#define JUDGE_LEAF "tilejudge-judge"

static const char *const v1_names[CGROUP_CONTROLLER_COUNT] = {"memory", "pids", "cpuacct"};

static bool has_word(const char *list, const char *word)
{
    for (; *list; list += strspn(list, ", \n")) {
        const size_t length = strcspn(list, ", \n");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
        list += length;
    }
    return false;
}

/* Lines of /proc/self/cgroup are "ID:CONTROLLERS:PATH", with no controllers for version 2. */
static void read_membership(struct cgroup_home *paths)
{
    char text[8192];
    kernel_read(AT_FDCWD, "/proc/self/cgroup", text, sizeof text);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (line && !*controllers)
            snprintf(paths->v2, PATH_MAX, "%s", line);
        for (int i = 0; line && i < CGROUP_CONTROLLER_COUNT; i++)
            if (has_word(controllers, v1_names[i]))
                snprintf(paths->v1[i], PATH_MAX, "%s", line);
    }
}

/* In a container, what is mounted may be only the part of the hierarchy from `root` down. */
static void locate(char *folder, const char *path, const char *root, const char *mount_point)
{
    root = strcmp(root, "/") == 0 ? "" : root;
    if (*path && path_within(path, root) &&
        snprintf(folder, PATH_MAX, "%s%s", mount_point, path + strlen(root)) >= PATH_MAX)
        *folder = '\0';
}

/* A line of mountinfo is "ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS". */
static void read_mount(struct cgroup_home *home, const struct cgroup_home *paths, char *line)
{
    const char *type = strstr(line, " - cgroup"), *fields[5];
    if (!type)
        return;
    for (size_t i = 0; i < LENGTH_OF(fields); i++)
        fields[i] = strsep(&line, " ") ?: "";
    if (strncmp(type, " - cgroup2 ", strlen(" - cgroup2 ")) == 0)
        locate(home->v2, paths->v2, fields[3], fields[4]);
    for (int i = 0; i < CGROUP_CONTROLLER_COUNT; i++)
        if (has_word(strrchr(type, ' ') + 1, v1_names[i]))
            locate(home->v1[i], paths->v1[i], fields[3], fields[4]);
}

void cgroup_home_find(struct cgroup_home *home)
{
    struct cgroup_home paths = {0};
    *home = paths;
    read_membership(&paths);
    FILE *mounts = fopen("/proc/self/mountinfo", "re");
    if (!mounts)
        return;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, mounts) > 0;)
        read_mount(home, &paths, line);
    free(line);
    fclose(mounts);
    char *last = strrchr(home->v2, '/');
    if (last && strcmp(last + 1, JUDGE_LEAF) == 0)
        *last = '\0';
}

static bool lists_controllers(int folder, const char *file)
{
    char text[256];
    return kernel_read(folder, file, text, sizeof text) && has_word(text, "memory") && has_word(text, "pids");
}

static bool prepare(int folder, const char *path, struct box_error *error)
{
    if (lists_controllers(folder, "cgroup.subtree_control"))
        return true;
    if (!lists_controllers(folder, "cgroup.controllers"))
        return failure(error, "%s lacks the memory and pids controllers", path);
    if (faccessat(folder, "cgroup.subtree_control", W_OK, 0) != 0)
        return failure(error, "%s is not delegated to this user", path);
    char members[64], alone[16];
    snprintf(alone, sizeof alone, "%d\n", getpid());
    if (!kernel_read(folder, "cgroup.procs", members, sizeof members) ||
        (*members && strcmp(members, alone) != 0))
        return failure(error, "other processes share %s", path);
    if ((mkdirat(folder, JUDGE_LEAF, 0755) != 0 && errno != EEXIST) ||
        !kernel_write(folder, JUDGE_LEAF "/cgroup.procs", "0") ||
        !kernel_write(folder, "cgroup.subtree_control", "+memory +pids"))
        return failure_errno(error, "cannot turn on the memory and pids controllers in %s", path);
    return true;
}

bool cgroup_home_prepare_v2(const struct cgroup_home *home, struct box_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    SCOPED_FD int folder = open(home->v2, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return failure(error, "cgroup v2 is not mounted");
    pthread_mutex_lock(&lock);
    const bool ok = prepare(folder, home->v2, error);
    pthread_mutex_unlock(&lock);
    return ok;
}
