/*
 * `refuse WHAT[,WHAT...] COMMAND...` runs a command as on a machine that refuses:
 *
 *     namespaces   any new namespace, as Docker's default profile does
 *     mounts       mounts, though it grants the namespaces, as Ubuntu 24.04 does
 *     landlock     Landlock, as an old kernel does
 *     seccomp      a further filter
 *     listener     a seccomp listener, because it has one already, as WSL2 can
 *     ptrace       ptrace, as Yama can
 */
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <seccomp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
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

/* Tried in a child, since a filter cannot be removed. */
static bool listener_is_free(void)
{
    const pid_t child = fork();
    if (child == 0) {
        scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
        _exit(seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SCMP_SYS(acct), 0) != 0 || seccomp_load(filter) != 0);
    }
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

/* A listener is taken only while it is open, so a child holds it until the command has ended. */
static bool hold_listener(scmp_filter_ctx filter)
{
    const int command = syscall(SYS_pidfd_open, getpid(), 0);
    const pid_t child = command < 0 || seccomp_notify_fd(filter) < 0 ? -1 : fork();
    if (child != 0)
        return child > 0 && waitpid(child, NULL, 0) == child;
    if (fork() == 0) { /* a grandchild, so that the command has no child that it does not know */
        for (int fd = 0; fd <= STDERR_FILENO; fd++)
            close(fd);
        poll(&(struct pollfd){command, POLLIN, 0}, 1, -1);
    }
    _exit(0);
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
    if (strstr(argv[1], "ptrace"))
        trouble |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(ptrace), 0);
    /* The rule is only there to get a listener. */
    const bool takes_listener = strstr(argv[1], "listener") && listener_is_free();
    if (takes_listener)
        trouble |= seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SCMP_SYS(acct), 0);
    if (!trouble && seccomp_load(filter) == 0 && (!takes_listener || hold_listener(filter)))
        execvp(argv[2], argv + 2);
    perror("refuse");
    return 99;
}
