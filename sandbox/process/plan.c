#include "sandbox/process/plan.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "sandbox/files/tree.h"

const char *const plan_devices[] = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", NULL};

#define USER_NAME "box"

enum {
    FIRST_BOX_USER = 0x70000000, /* a range that neither distributions nor systemd hand out */
    NOBODY = 65534,
};

static struct box_limits with_defaults(struct box_limits limits)
{
    limits.cpu_seconds = limits.cpu_seconds > 0 ? limits.cpu_seconds : 10;
    limits.wall_seconds = limits.wall_seconds > 0 ? limits.wall_seconds : 3 * limits.cpu_seconds + 5;
    limits.memory_bytes = limits.memory_bytes ?: 1024 * BOX_MB;
    limits.output_bytes = limits.output_bytes ?: 64 * BOX_MB;
    limits.disk_bytes = limits.disk_bytes ?: limits.output_bytes;
    limits.files = limits.files ?: 10000;
    limits.processes = limits.processes ?: 128;
    return limits;
}

/* In a container, only some users exist. */
static bool user_exists(uid_t user)
{
    char map[4096];
    if (!kernel_read(AT_FDCWD, "/proc/self/uid_map", map, sizeof map))
        return true;
    for (char *at = map; strchr(at, '\n'); at = strchr(at, '\n') + 1) {
        const uint64_t first = strtoull(at, &at, 10);
        strtoull(at, &at, 10);
        if (user >= first && user - first < strtoull(at, &at, 10))
            return true;
    }
    return false;
}

/* Root lends each box a user of its own, told apart by the id of the watching thread. */
static void choose_user(struct plan *plan)
{
    if (plan->tier == BOX_TIER_NONE)
        return;
    if (geteuid() == 0) {
        const uid_t own = FIRST_BOX_USER + gettid();
        plan->counted_alone = user_exists(own);
        plan->owner = plan->counted_alone ? own : NOBODY;
    } else if (plan->tier == BOX_TIER_NAMESPACES) {
        plan->user_namespace = plan->counted_alone = true;
        snprintf(plan->uid_map, sizeof plan->uid_map, "%d %u 1", NOBODY, geteuid());
        snprintf(plan->gid_map, sizeof plan->gid_map, "%d %u 1", NOBODY, getegid());
    }
}

static bool anyone_can_reach(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash; (slash = strrchr(folder, '/')) && slash != folder;) {
        struct stat status;
        *slash = '\0';
        if (stat(folder, &status) != 0 || !(status.st_mode & S_IXOTH))
            return false;
    }
    return true;
}

/* Were it passed over, a toolchain that a lent user cannot read would look like the submission's fault. */
static bool check_mount_is_public(const struct plan *plan, const char *path, struct box_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return failure_errno(error, "cannot show %s in the box", path);
    if (plan->owner && !(status.st_mode & S_IROTH))
        return failure(error,
                       "the box's user cannot read %s. Make it readable by everyone, with \"chmod -R a+rX\"",
                       path);
    if (plan->owner && plan->tier == BOX_TIER_LANDLOCK && !anyone_can_reach(path))
        return failure(error,
                       "the box's user cannot reach %s, which lies in a private folder. Move it to a public "
                       "one, such as /opt",
                       path);
    return true;
}

static bool check_mounts(const struct plan *plan, struct box_error *error)
{
    for (const char *const *mounts = plan->mounts; *mounts; mounts++) {
        const char *path = *mounts;
        if (path[0] != '/' || !path[strspn(path, "/.")] || strstr(path, "/..") ||
            path_within(path, PLAN_WORK_INSIDE) || path_within(path, "/proc"))
            return failure(error,
                           "cannot show %s in the box: give an absolute path without \"..\", other than /, "
                           "/proc and " PLAN_WORK_INSIDE,
                           path);
        if (!check_mount_is_public(plan, path, error))
            return false;
    }
    return true;
}

uint64_t plan_disk_ceiling(const struct plan *plan)
{
    return plan->limits.disk_bytes + plan->folder.copied_bytes + plan->folder.shared_bytes;
}

static bool plan_tmpfs(struct plan *plan, struct box_error *error)
{
    const struct folder *folder = &plan->folder;
    const uint64_t bytes = plan_disk_ceiling(plan) + PLAN_DISK_SLACK;
    const uint64_t inodes = plan->limits.files + folder->entry_count + 2 * folder->share_count + 256;
    snprintf(plan->tmpfs_options, sizeof plan->tmpfs_options, "mode=755,size=%" PRIu64 ",nr_inodes=%" PRIu64,
             bytes, inodes);
    for (size_t i = 0; i < folder->share_count; i++) {
        char link[32];
        snprintf(link, sizeof link, "/.shared/%zu", i);
        if (!(folder->shares[i].link = strdup(link)))
            return failure(error, "out of memory");
    }
    const uid_t user = plan->owner ?: NOBODY;
    snprintf(plan->passwd, sizeof plan->passwd, USER_NAME ":x:%u:%u::/tmp:/bin/sh\n", user, user);
    snprintf(plan->group, sizeof plan->group, USER_NAME ":x:%u:\n", user);
    plan->work = strdup(PLAN_WORK_INSIDE);
    plan->temporary = strdup("/tmp");
    return (plan->work && plan->temporary) || failure(error, "out of memory");
}

/* A lent user cannot pass through root's private folders, so it may need a hard link. NULL means a copy. */
static char *link_on_host(const struct plan *plan, const char *scratch, size_t index)
{
    const char *source = plan->folder.shares[index].source;
    if (!plan->owner || anyone_can_reach(source))
        return strdup(source);
    char name[32];
    snprintf(name, sizeof name, "/shared-%zu", index);
    return linkat(AT_FDCWD, source, plan->scratch.fd, name + 1, 0) == 0 ? text_joined(scratch, name) : NULL;
}

static bool make_private_folder(const char *path, uid_t owner)
{
    return path && mkdir(path, 0700) == 0 && (!owner || chown(path, owner, owner) == 0);
}

static bool plan_scratch(struct plan *plan, struct box_error *error)
{
    const char *wanted = getenv("TMPDIR");
    char parent[PATH_MAX], scratch[PATH_MAX + sizeof plan->scratch.name];
    if (!wanted || !realpath(wanted, parent) || snprintf(scratch, sizeof scratch, "%s/", parent) < 0 ||
        (plan->owner && !anyone_can_reach(scratch)))
        strcpy(parent, "/tmp");
    if (!locked_dir_make(&plan->scratch, parent, plan->owner ? 0711 : 0700, tree_remove))
        return failure_errno(error, "cannot make a folder in %s (TMPDIR chooses another place)", parent);
    snprintf(scratch, sizeof scratch, "%s/%s", parent, plan->scratch.name);
    plan->work = text_joined(scratch, "/box");
    plan->temporary = text_joined(scratch, "/tmp");
    if (!make_private_folder(plan->work, plan->owner) || !make_private_folder(plan->temporary, plan->owner))
        return failure_errno(error, "cannot make the box's folders in %s", scratch);
    for (size_t i = 0; i < plan->folder.share_count; i++)
        plan->folder.shares[i].link = link_on_host(plan, scratch, i);
    return true;
}

/* Adds "NAME=value", given in two parts, in place of any earlier entry of that name. */
static bool set_variable(char **environment, const char *start, const char *rest)
{
    const size_t length = strcspn(start, "=") + 1;
    while (*environment && strncmp(*environment, start, length) != 0)
        environment++;
    char *entry = text_joined(start, rest);
    if (entry) {
        free(*environment);
        *environment = entry;
    }
    return entry;
}

static bool plan_environment(struct plan *plan, const char *const *extra)
{
    const char *const fixed[][2] = {
        {"PATH=", "/usr/local/bin:/usr/bin:/bin"}, /* first, for search_path */
        {"HOME=", plan->temporary},
        {"TMPDIR=", plan->temporary},
        {"USER=", USER_NAME},
        {"LOGNAME=", USER_NAME},
        {"LANG=", "C.UTF-8"},
        {"OPENSSL_CONF=", "/dev/null"}, /* Node stops if the host's file exists but cannot be read */
        {"OMP_NUM_THREADS=", "1"},
        {"OPENBLAS_NUM_THREADS=", "1"},
        {"MKL_NUM_THREADS=", "1"},
    };
    size_t count = 0;
    while (extra && extra[count])
        count++;
    bool ok = (plan->environment = calloc(LENGTH_OF(fixed) + count + 1, sizeof *plan->environment));
    for (size_t i = 0; ok && i < LENGTH_OF(fixed); i++)
        ok = set_variable(plan->environment, fixed[i][0], fixed[i][1]);
    for (size_t i = 0; ok && i < count; i++)
        ok = set_variable(plan->environment, extra[i], "");
    if (ok)
        plan->search_path = plan->environment[0] + strlen("PATH=");
    return ok;
}

bool plan_make(struct plan *plan, const struct box_spec *spec, enum box_tier tier, struct box_error *error)
{
    static const char *const no_mounts[] = {NULL};
    *plan = (struct plan){.tier = tier,
                          .purpose = spec->purpose,
                          .patient = spec->patient,
                          .limits = with_defaults(spec->limits),
                          .argv = spec->argv,
                          .watched = spec->watched && *spec->watched ? spec->watched : NULL,
                          .mounts = spec->mounts ?: no_mounts};
    if (!spec->argv || !spec->argv[0])
        return failure(error, "there is no command to run");
    snprintf(plan->command, sizeof plan->command, "%s", spec->argv[0]);
    choose_user(plan);
    return check_mounts(plan, error) && visible_paths_make(&plan->visible, spec, tier, error) &&
           (!spec->folder || folder_list(&plan->folder, spec->folder, tier, plan->owner, error)) &&
           (tier == BOX_TIER_NAMESPACES ? plan_tmpfs(plan, error) : plan_scratch(plan, error)) &&
           (plan_environment(plan, spec->environment) || failure(error, "out of memory"));
}

void plan_free(struct plan *plan)
{
    locked_dir_release(&plan->scratch);
    folder_free(&plan->folder);
    visible_paths_free(&plan->visible);
    for (char **entry = plan->environment; entry && *entry; entry++)
        free(*entry);
    free(plan->environment);
    free(plan->work);
    free(plan->temporary);
    *plan = (struct plan){0};
}
