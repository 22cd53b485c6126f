/*
 * `refuse WHAT[,WHAT...] COMMAND...` runs a command as on a machine that refuses:
 *
 *     namespaces   any new namespace, as Docker's default profile does
 *     mounts       mounts, though it grants the namespaces, as Ubuntu 24.04 does
 *     landlock     Landlock, as an old kernel does
 *     seccomp      a further filter
 */
#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int refuse_namespaces(scmp_filter_ctx filter)
{
    static const unsigned kinds[] = {CLONE_NEWUSER, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWNET};
    int trouble = seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) |
                  seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(unshare), 0);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        trouble |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone), 1,
                                    SCMP_A0(SCMP_CMP_MASKED_EQ, kinds[i], kinds[i]));
    return trouble;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: refuse WHAT[,WHAT...] COMMAND...\n", stderr);
        return 99;
    }
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int trouble = seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW);
    if (strstr(argv[1], "namespaces"))
        trouble |= refuse_namespaces(filter);
    if (strstr(argv[1], "mounts"))
        trouble |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(mount), 0);
    if (strstr(argv[1], "landlock"))
        trouble |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0);
    if (strstr(argv[1], "seccomp"))
        trouble |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(seccomp), 0);
    if (!trouble && seccomp_load(filter) == 0)
        execvp(argv[2], argv + 2);
    perror("refuse");
    return 99;
}
