/* Tries each layer with real commands, for `doctor`. */
#include <stdio.h>

#include "sandbox/files/tree.h"
#include "sandbox/isolation/advice.h"
#include "sandbox/process/state.h"

enum {
    SECCOMP,
    NAMESPACES,
    LANDLOCK,
    CGROUP_V2,
    CGROUP_V1,
    POLLING,
};

/* Returns whether the box was traced, for want of a seccomp listener. */
static bool run_script(enum box_tier tier, struct box_limits limits, const char *script,
                       struct box_report *report)
{
    const struct box_spec spec = {
        .argv = (const char *const[]){"/bin/sh", "-c", script, NULL}, .limits = limits, .tier = tier};
    struct box *box = box_run(&spec, NULL, report);
    const bool traced = box && box->notify.traced;
    box_close(&box);
    return traced;
}

static void describe(struct box_check *check, bool works, const char *detail, const char *fix)
{
    static const char lead[] = "The sandbox failed: ";
    check->works = works;
    snprintf(check->detail, sizeof check->detail, "%.1023s",
             detail + (strncmp(detail, lead, strlen(lead)) == 0 ? strlen(lead) : 0));
    snprintf(check->fix, sizeof check->fix, "%s", works ? "" : fix);
}

/*
 * The secret is readable by all, so that only the isolation can keep it from the command. Sets *filter_failed
 * if the seccomp filter could not be loaded.
 */
static void try_tier(struct box_check *check, enum box_tier tier, const char *fix, bool *filter_failed)
{
    __attribute__((cleanup(locked_dir_release))) struct locked_dir outside = {0};
    SCOPED_FD int secret = locked_dir_make(&outside, "/tmp", 0755, tree_remove)
                               ? openat(outside.fd, "secret", O_WRONLY | O_CREAT | O_CLOEXEC, 0644)
                               : -1;
    if (secret < 0 || fchmod(secret, 0644) != 0) {
        describe(check, false, "no file could be made in /tmp", "Make /tmp writable.");
        return;
    }
    char script[128];
    snprintf(script, sizeof script, "echo x >file || exit 1; (: </tmp/%s/secret) && exit 2; exit 0",
             outside.name);
    struct box_report report;
    run_script(tier, (struct box_limits){0}, script, &report);
    *filter_failed |= report.filter_failed;
    if (report.verdict == BOX_OK)
        describe(check, true, "a command ran, wrote in its own folder and could not read a file outside", "");
    else
        describe(check, false,
                 report.exit_code == 2 ? "a command could read a file outside its box" : report.message, fix);
}

static void try_filter(struct box_check *check, const struct box_probe *probe, bool filter_failed)
{
    struct box_report report;
    if (!probe->usable) {
        describe(check, false,
                 filter_failed ? "the filter could not be loaded"
                               : "not tried, because no sandbox could be set up",
                 filter_failed ? advice_for_seccomp() : "");
        return;
    }
    const bool traced = run_script(probe->tier, (struct box_limits){0},
                                   "PATH=$PATH:/usr/sbin:/sbin; chroot /tmp true", &report);
    const bool works = report.verdict == BOX_SV && strcmp(report.syscall, "chroot") == 0;
    const char *seen = traced
                           ? "a forbidden system call was stopped and named; the seccomp listener is taken "
                             "or absent, as on WSL2, so ptrace takes its place"
                           : "a forbidden system call was stopped and named";
    describe(check, works, works ? seen : report.message, advice_for_seccomp());
}

/*
 * The backend that a box gets must stop a greedy command. The others are only tried for whether they could.
 */
static void try_backends(struct box_probe *probe)
{
    static const enum box_backend backends[] = {[CGROUP_V2] = BOX_BACKEND_CGROUP_V2,
                                                [CGROUP_V1] = BOX_BACKEND_CGROUP_V1,
                                                [POLLING] = BOX_BACKEND_POLLING};
    const struct box_limits limits = {.memory_bytes = 16 * BOX_MB, .processes = 8};
    struct box_report report;
    run_script(probe->usable ? probe->tier : BOX_TIER_NONE, limits,
               "x=x; i=0; while [ $((i += 1)) -le 27 ]; do x=$x$x; done", &report);
    probe->backend = report.backend;
    struct cgroup_home home;
    cgroup_home_find(&home);
    for (int i = CGROUP_V2; i <= POLLING; i++) {
        struct box_check *check = &probe->checks[i];
        struct cgroup cgroup = {0};
        struct box_error error;
        const bool held = report.verdict == BOX_MLE;
        if (backends[i] == report.backend)
            describe(check, held,
                     held ? "a command that exceeded its memory limit was stopped" : report.message,
                     "The judge needs /proc, mounted for its own pid namespace.");
        else if (i == POLLING || cgroup_make(&cgroup, backends[i], &home, &limits, &error))
            describe(check, true, "not needed here", "");
        else
            describe(check, false, error.message,
                     i == CGROUP_V2 && report.backend == BOX_BACKEND_POLLING ? advice_for_cgroups() : "");
        cgroup_remove(&cgroup);
    }
}

void box_probe(struct box_probe *probe)
{
    *probe = (struct box_probe){.checks = {[SECCOMP].name = "seccomp",
                                           [NAMESPACES].name = "namespaces",
                                           [LANDLOCK].name = "landlock",
                                           [CGROUP_V2].name = "cgroup-v2",
                                           [CGROUP_V1].name = "cgroup-v1",
                                           [POLLING].name = "polling"}};
    struct box_check *checks = probe->checks;
    bool filter_failed = false;
    try_tier(&checks[NAMESPACES], BOX_TIER_NAMESPACES, advice_for_namespaces(), &filter_failed);
    try_tier(&checks[LANDLOCK], BOX_TIER_LANDLOCK, advice_for_landlock(), &filter_failed);
    probe->usable = checks[NAMESPACES].works || checks[LANDLOCK].works;
    if (probe->usable)
        probe->tier = checks[NAMESPACES].works ? BOX_TIER_NAMESPACES : BOX_TIER_LANDLOCK;
    try_filter(&checks[SECCOMP], probe, filter_failed);
    try_backends(probe);
}
