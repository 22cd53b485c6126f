#include "sandbox/isolation/landlock.h"

#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>

/* From versions of the interface that the system's headers may not have. */
#define ACCESS_REFER (1ULL << 13)     /* 2 */
#define ACCESS_TRUNCATE (1ULL << 14)  /* 3 */
#define ACCESS_IOCTL_DEV (1ULL << 15) /* 5 */
#define ACCESS_TCP 3ULL               /* 4: bind and connect */
#define SCOPE_ALL 3ULL                /* 6: abstract sockets and signals */

struct ruleset {
    uint64_t files, network, scopes;
};

#define READ (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define USE_DEVICE (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE)
#define MAKE_DEVICE (LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK)

int landlock_version(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

static bool allow(int rules, const char *path, uint64_t access)
{
    SCOPED_FD int fd = open(path, O_PATH | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return false;
    const struct landlock_path_beneath_attr rule = {
        .allowed_access = S_ISDIR(status.st_mode) ? access : access & ~LANDLOCK_ACCESS_FS_READ_DIR,
        .parent_fd = fd};
    return syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

static bool allow_each(int rules, const char *const *paths, uint64_t access, struct setup_error *setup_error)
{
    for (; *paths; paths++)
        if (!allow(rules, *paths, access) && errno != ENOENT)
            return setup_error_set(setup_error, "make a Landlock rule for", *paths);
    return true;
}

int landlock_prepare(const struct plan *plan, struct setup_error *setup_error)
{
    const int version = landlock_version();
    const struct ruleset handled = {
        .files = (ACCESS_REFER - 1) | (version >= 2 ? ACCESS_REFER : 0) |
                 (version >= 3 ? ACCESS_TRUNCATE : 0) | (version >= 5 ? ACCESS_IOCTL_DEV : 0),
        .network = version >= 4 ? ACCESS_TCP : 0,
        .scopes = version >= 6 ? SCOPE_ALL : 0,
    };
    SCOPED_FD int rules = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    /* Left open: a file of /proc that the kernel forgets comes back as another, which has no rule. */
    const bool has_cpu_info = open(VISIBLE_CPU_INFO, O_PATH | O_CLOEXEC) >= 0;
    const char *const cpu_info[] = {has_cpu_info ? VISIBLE_CPU_INFO : NULL, NULL};
    const char *const own[] = {plan->work, plan->temporary, NULL};
    bool ok = (rules >= 0 || setup_error_set(setup_error, "use Landlock", NULL)) &&
              allow_each(rules, plan_devices, USE_DEVICE, setup_error) &&
              allow_each(rules, cpu_info, READ, setup_error) &&
              allow_each(rules, own, handled.files & ~MAKE_DEVICE, setup_error);
    for (size_t i = 0; ok && i < plan->visible.allowed.count; i++)
        ok =
            allow_each(rules, (const char *const[]){plan->visible.allowed.paths[i], NULL}, READ, setup_error);
    for (size_t i = 0; ok && i < plan->folder.share_count; i++)
        ok = allow_each(rules, (const char *const[]){plan->folder.shares[i].link, NULL}, READ, setup_error);
    return ok ? fd_take(&rules) : -1;
}

bool landlock_enter(int rules)
{
    return syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}
