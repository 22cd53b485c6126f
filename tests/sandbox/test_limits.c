/* Time, memory, output and processes: the verdicts, and what is charged. */
#include <linux/magic.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/statfs.h>
#include <sys/wait.h>

#include "sandbox/process/state.h"
#include "tests/sandbox/harness.h"

#define MEMORY(megabytes) .limits.memory_bytes = ((megabytes)*BOX_MB)

TEST(an_exit_is_reported)
{
    const struct outcome *outcome = RUN("say=why exit=3");
    assert_verdict(outcome, BOX_RTE);
    assert_int_equal(outcome->report.exit_code, 3);
    assert_string_equal(outcome->report.error_tail, "why");
    outcome = RUN(format("complain=100000 say=last raise=%d", SIGSEGV));
    assert_verdict(outcome, BOX_RTE);
    assert_int_equal(outcome->report.signal, SIGSEGV);
    assert_contains(outcome->report.message, "SIGSEGV");
    assert_string_equal(outcome->report.error_tail + BOX_TAIL_SIZE - 6, "xxlast");
}

TEST(a_command_that_cannot_start_is_told_apart_from_exit_status_127)
{
    const struct outcome *exited = RUN("exit=127");
    assert_int_equal(exited->report.exit_code, 127);
    assert_false(exited->report.not_started);

    struct box_report report;
    struct box *box =
        box_run(&(struct box_spec){.argv = (const char *const[]){"./missing", NULL}}, NULL, &report);
    box_close(&box);
    assert_int_equal(report.verdict, BOX_RTE);
    assert_int_equal(report.exit_code, 127);
    assert_true(report.not_started);
}

TEST(a_command_that_the_machine_cannot_start_is_the_judges_failure)
{
    static const int causes[] = {EIO, EAGAIN, ENOMEM, ENFILE, ESTALE};
    for (size_t i = 0; i < LENGTH_OF(causes); i++) {
        const struct box box = {
            .end = {.kind = INIT_ENDED, .status = W_EXITCODE(126, 0), .exec_errno = causes[i]}};
        struct box_report report;
        report_fill(&box, &report);
        assert_int_equal(report.verdict, causes[i] == EIO ? BOX_RTE : BOX_JE);
        assert_int_equal(report.not_started, causes[i] == EIO);
        assert_contains(report.message, strerror(causes[i]));
    }
}

TEST(the_cpu_limit_covers_all_processes)
{
    const struct outcome *outcome = RUN("spin", .limits.cpu_seconds = 0.2, .limits.wall_seconds = 25);
    assert_limit(outcome, BOX_TLE, "cpu");
    assert_cpu(outcome->report.cpu_seconds, 0.2);
    assert_limit(RUN("children=4 spin=0.15", .limits.cpu_seconds = 0.3, .limits.wall_seconds = 25), BOX_TLE,
                 "cpu");
}

TEST(the_time_of_children_is_charged_and_sleep_is_not)
{
    const struct outcome *outcome = RUN("children=2 spin=0.15 sleep=0.5");
    assert_verdict(outcome, BOX_OK);
    assert_cpu(outcome->report.cpu_seconds, 0.295);
    assert_true(outcome->report.wall_seconds >= 0.6);
}

TEST(the_time_of_children_that_nobody_waits_for_is_charged)
{
    const struct outcome *outcome = RUN("nowait series=2 spin=0.2");
    assert_verdict(outcome, BOX_OK);
    assert_cpu(outcome->report.cpu_seconds, 0.3); /* /proc alone misses each one's time since a reading */
    struct cgroup_home home;
    cgroup_home_find(&home);
    if (outcome->report.backend != BOX_BACKEND_POLLING || access(home.v2, W_OK) == 0)
        assert_true(RUN("nowait series=20 spin=0.003")->report.cpu_seconds >= 20 * 0.003);
}

TEST(sharing_a_core_is_delay_and_sleep_is_not)
{
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    struct box_report failure;
    struct box *rival = box_start(SPEC("spin", .limits.wall_seconds = 60), &failure);
    const struct outcome *outcome =
        RUN("spin=0.4", .limits.wall_seconds = 0.7 + CPU_OVERHEAD, .patient = true);
    box_close(&rival);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    if (!outcome->report.starved)
        assert_verdict(outcome, BOX_OK);
    assert_true(outcome->report.delay.seconds > 0.2 && outcome->report.delay.switches > 10);
    assert_true(outcome->report.delay.seconds < outcome->report.wall_seconds);
    assert_limit(RUN("sleep", .limits.wall_seconds = 0.3, .patient = true), BOX_TLE, "wall");
}

TEST(a_sleeper_meets_a_wall_limit_that_nobody_set)
{
    const struct outcome *outcome = RUN("sleep", .limits.cpu_seconds = 0.1);
    assert_limit(outcome, BOX_TLE, "wall");
    assert_in_range(outcome->report.wall_seconds * 1000, 5300, 15000);
    assert_contains(outcome->report.message, "asleep");
}

TEST(memory_is_held)
{
    const struct outcome *outcome = RUN("eat=24 sleep=0.1", MEMORY(32));
    assert_verdict(outcome, BOX_OK);
    assert_in_range(outcome->report.peak_memory_bytes / BOX_MB, 23, 27);
    assert_limit(RUN("eat=256 sleep", MEMORY(32)), BOX_MLE, "memory");
    assert_limit(RUN("eat=40", MEMORY(32)), BOX_MLE, "memory");
    assert_limit(RUN("children=4 eat=16 sleep", MEMORY(32)), BOX_MLE, "memory");
}

TEST(memory_that_processes_share_counts_once)
{
    assert_verdict(RUN("eat=24 children=4 sleep=0.2", MEMORY(32)), BOX_OK);
}

TEST(a_kill_by_the_cgroup_counts_whatever_the_exit_status)
{
    if (RUN("exit=0")->report.backend == BOX_BACKEND_POLLING) {
        print_message("Skipped: there is no cgroup here.\n");
        skip();
    }
    assert_limit(RUN("children=1 hoard=128", MEMORY(16), .limits.disk_bytes = BOX_MB), BOX_MLE, "memory");
}

TEST(files_are_not_charged_as_memory)
{
    const char *folder = host_folder("project");
    host_file("project/read", 64 * BOX_MB);
    struct statfs where;
    assert_int_equal(statfs(folder, &where), 0);
    host_file("project/mapped", (where.f_type == TMPFS_MAGIC ? 1 : 64) * BOX_MB); /* there, it is memory */
    const struct outcome *outcome =
        RUN("read=read map=mapped sleep=0.05", .folder = folder, MEMORY(16), .limits.disk_bytes = BOX_MB);
    assert_verdict(outcome, BOX_OK);
    assert_string_equal(outcome->output, "read: ok\nmap: ok\n");
    assert_in_range(outcome->report.peak_memory_bytes / BOX_MB, 0, 4);
    outcome = RUN("fill=48", MEMORY(8));
    assert_verdict(outcome, BOX_OK);
    assert_string_equal(outcome->output, "fill: ok\n");
}

TEST(the_judges_memory_is_not_charged)
{
    const size_t size = 96 * BOX_MB;
    void *ballast = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    assert_true(ballast != MAP_FAILED);
    const struct outcome *outcome = RUN("sleep=0.05", MEMORY(16));
    munmap(ballast, size);
    assert_verdict(outcome, BOX_OK);
    assert_in_range(outcome->report.peak_memory_bytes / BOX_MB, 0, 4);
}

TEST(a_flood_of_output_is_cut)
{
    const struct outcome *outcome = RUN("print=50000000", .limits.output_bytes = 100000);
    assert_limit(outcome, BOX_OLE, "output");
    assert_int_equal(outcome->output_length, 100000);
    assert_limit(RUN("complain=50000000", .limits.output_bytes = 100000), BOX_OLE, "output");
    assert_verdict(RUN("print=1000 complain=1000", .limits.output_bytes = 1000), BOX_OK);
    assert_limit(RUN("print=1001", .limits.output_bytes = 1000), BOX_OLE, "output");
}

TEST(a_flood_of_files_is_cut)
{
    assert_limit(RUN("grow=64", .limits.disk_bytes = 2 * BOX_MB, MEMORY(8)), BOX_OLE, "disk");
    assert_limit(RUN("fill=64 sleep=5", .limits.disk_bytes = 2 * BOX_MB, MEMORY(8)), BOX_OLE, "disk");
    assert_verdict(RUN("fill=2", .limits.disk_bytes = 2 * BOX_MB), BOX_OK);
    assert_limit(RUN("litter=200", .limits.files = 50), BOX_OLE, "files");
    assert_verdict(RUN("litter=50", .limits.files = 50), BOX_OK);
}

TEST(processes_are_counted)
{
    const struct outcome *outcome = RUN(format("%s children=40 sleep=10", mark()), .limits.processes = 8);
    assert_limit(outcome, BOX_RTE, "processes");
    assert_int_equal(count_marked(), 0);
    assert_verdict(RUN("children=7 sleep=0.1", .limits.processes = 8), BOX_OK);
}

TEST(a_build_has_limits_and_messages_of_its_own)
{
    const struct outcome *outcomes[] = {
        RUN("fifo=device read=device", .purpose = BOX_FOR_BUILDING, .limits.wall_seconds = 0.5),
        RUN("eat=256 sleep=5", .purpose = BOX_FOR_BUILDING, MEMORY(16)),
        RUN("complain=50000000", .purpose = BOX_FOR_BUILDING, .merge_errors = true,
            .limits.output_bytes = 1000),
    };
    const enum box_verdict verdicts[] = {BOX_TLE, BOX_MLE, BOX_OLE};
    for (size_t i = 0; i < LENGTH_OF(verdicts); i++) {
        assert_verdict(outcomes[i], verdicts[i]);
        assert_contains(outcomes[i]->report.message, "The build ");
    }
    assert_int_equal(outcomes[2]->output_length, 1000);
}

TEST(a_limit_outranks_the_crash_that_follows)
{
    assert_verdict(RUN("print=200 raise=11", .limits.output_bytes = 100), BOX_OLE);
    assert_verdict(RUN("spin=0.003 raise=11", .limits.cpu_seconds = 0.002), BOX_TLE);
    assert_verdict(RUN("eat=24 print=200 raise=11", MEMORY(8), .limits.output_bytes = 100), BOX_MLE);
}

/* Which faults are seen is a race in a real box, so here every set of them is simply written down. */
TEST(the_verdict_has_a_fixed_order)
{
    static const enum box_verdict order[] = {BOX_RTE, BOX_TLE, BOX_OLE, BOX_MLE, BOX_SV, BOX_JE};
    for (unsigned faults = 1; faults < 1u << LENGTH_OF(order); faults++) {
        struct box box = {.end = {.kind = INIT_ENDED, .status = faults & 1 ? SIGSEGV : 0},
                          .output_exceeded = faults & 4,
                          .failed = faults & 32};
        if (faults & (2 | 8))
            box.meter.passed = faults & 8 ? BOX_LIMIT_MEMORY : BOX_LIMIT_CPU;
        if (faults & 16)
            strcpy(box.notify.refused, "socket");
        struct box_report report;
        report_fill(&box, &report);
        assert_int_equal(report.verdict, order[31 - __builtin_clz(faults)]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOX_TEST(an_exit_is_reported),
        BOX_TEST(a_command_that_cannot_start_is_told_apart_from_exit_status_127),
        BOX_TEST(a_command_that_the_machine_cannot_start_is_the_judges_failure),
        BOX_TEST(the_cpu_limit_covers_all_processes),
        BOX_TEST(the_time_of_children_is_charged_and_sleep_is_not),
        BOX_TEST(the_time_of_children_that_nobody_waits_for_is_charged),
        BOX_TEST(sharing_a_core_is_delay_and_sleep_is_not),
        BOX_TEST(a_sleeper_meets_a_wall_limit_that_nobody_set),
        BOX_TEST(memory_is_held),
        BOX_TEST(memory_that_processes_share_counts_once),
        BOX_TEST(a_kill_by_the_cgroup_counts_whatever_the_exit_status),
        BOX_TEST(files_are_not_charged_as_memory),
        BOX_TEST(the_judges_memory_is_not_charged),
        BOX_TEST(a_flood_of_output_is_cut),
        BOX_TEST(a_flood_of_files_is_cut),
        BOX_TEST(processes_are_counted),
        BOX_TEST(a_build_has_limits_and_messages_of_its_own),
        BOX_TEST(a_limit_outranks_the_crash_that_follows),
        BOX_TEST(the_verdict_has_a_fixed_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
