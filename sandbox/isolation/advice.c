#include "sandbox/isolation/advice.h"

#include <sys/prctl.h>

#include "sandbox/isolation/landlock.h"

static bool setting_is(const char *path, int64_t value)
{
    char text[32];
    return kernel_read(AT_FDCWD, path, text, sizeof text) && kernel_field(text, "") == value;
}

static bool is_filtered(void)
{
    return prctl(PR_GET_SECCOMP) > 0;
}

const char *advice_for_namespaces(void)
{
    const bool root = geteuid() == 0;
    if (is_filtered())
        return "The judge runs under a seccomp profile that blocks namespaces. Under Docker, add \"--cap-add "
               "SYS_ADMIN --security-opt seccomp=unconfined --security-opt apparmor=unconfined\"; under "
               "systemd, set RestrictNamespaces=no.";
    if (!root && setting_is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", 1))
        return "AppArmor restricts user namespaces. Run \"sudo sysctl "
               "kernel.apparmor_restrict_unprivileged_userns=0\".";
    if (!root && setting_is("/proc/sys/kernel/unprivileged_userns_clone", 0))
        return "Run \"sudo sysctl kernel.unprivileged_userns_clone=1\".";
    if (!root && setting_is("/proc/sys/user/max_user_namespaces", 0))
        return "Run \"sudo sysctl user.max_user_namespaces=10000\".";
    return root
               ? "Namespaces need Linux 5.14 or later, the capabilities SYS_ADMIN, SETUID and SETGID, a user "
                 "other than root to run the command as, and no chroot."
               : "Namespaces need Linux 5.14 or later, with user namespaces allowed, and no chroot. Or run "
                 "the judge as root.";
}

const char *advice_for_landlock(void)
{
    if (landlock_version() >= 1)
        return "The kernel has Landlock, so look at the step that failed and fix its cause.";
    if (errno == EOPNOTSUPP)
        return "Landlock is turned off. Put \"landlock,\" at the start of the kernel's \"lsm=\" boot option "
               "(/sys/kernel/security/lsm has the current list) and reboot.";
    return is_filtered()
               ? "Landlock needs Linux 5.14 or later, and a seccomp profile that allows the landlock_* "
                 "calls, as that of Docker 23 or later does."
               : "Landlock needs Linux 5.14 or later, built with CONFIG_SECURITY_LANDLOCK.";
}

const char *advice_for_seccomp(void)
{
    return "The system call filter needs Linux 5.14 or later, built with CONFIG_SECCOMP_FILTER. It does not "
           "work under Valgrind, or under a user-mode emulator such as qemu-user. Where something else holds "
           "the seccomp listener, as on WSL2, it needs ptrace: run the judge outside any debugger, and keep "
           "kernel.yama.ptrace_scope at 0 or 1.";
}

const char *advice_for_cgroups(void)
{
    return geteuid() == 0
               ? "Give the judge a cgroup of its own: start it with \"systemd-run --scope -p Delegate=yes "
                 "tilejudge ...\", or set Delegate=yes in its service."
               : "Give the judge a cgroup of its own: start it with \"systemd-run --user --scope -p "
                 "Delegate=yes tilejudge ...\", or set Delegate=yes in its service. That needs cgroup v2; "
                 "with cgroup v1, run it as root.";
}
