/* A box from start to close: its streams, many at once, and what is left when something dies. */
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "sandbox/process/state.h"
#include "tests/sandbox/harness.h"

static struct box *start(const struct box_spec *spec)
{
    struct box_report failure;
    struct box *box = box_start(spec, &failure);
    if (!box)
        fail_msg("%s", failure.message);
    return box;
}

static struct box_report finish(struct box *box)
{
    struct box_report report;
    box_wait(box, &report);
    box_close(&box);
    return report;
}

TEST(the_tier_and_backend_are_found_by_trying)
{
    const struct outcome *outcome = RUN("exit=0");
    assert_verdict(outcome, BOX_OK);
    struct box_probe probe;
    box_probe(&probe);
    assert_true(probe.usable);
    assert_int_equal(probe.tier, outcome->report.tier);
    assert_int_equal(probe.backend, outcome->report.backend);
    for (const struct box_check *check = probe.checks; check < probe.checks + BOX_CHECK_COUNT; check++)
        if (!check->works && (check == probe.checks || !strcmp(check->name, box_backend_name(probe.backend))))
            fail_msg("%s: %s", check->name, check->detail);
    const char *wanted = getenv("TILEJUDGE_TEST_EXPECT");
    if (wanted)
        assert_string_equal(format("%s %s", box_tier_name(probe.tier), box_backend_name(probe.backend)),
                            wanted);
}

TEST(input_is_fed_while_output_is_read)
{
    static char input[1 << 20];
    for (size_t i = 0; i < sizeof input; i++)
        input[i] = i % 251;
    const struct box_streams streams = {.input = input, .input_length = sizeof input};
    const struct outcome *outcome = run_spec(SPEC("echo"), streams);
    assert_int_equal(outcome->output_length, sizeof input);
    assert_memory_equal(outcome->output, input, sizeof input);
    assert_verdict(run_spec(SPEC("exit=0"), streams), BOX_OK);
    assert_limit(run_spec(SPEC("sleep", .limits.wall_seconds = 0.3), streams), BOX_TLE, "wall");
}

TEST(a_command_that_never_reads_cannot_block_the_caller)
{
    struct box *box = start(SPEC("sleep"));
    char bytes[4096] = {0};
    assert_true(fcntl(box_input(box), F_GETFL) & fcntl(box_output(box), F_GETFL) & O_NONBLOCK);
    while (write(box_input(box), bytes, sizeof bytes) > 0)
        continue;
    assert_int_equal(errno, EAGAIN);
    assert_true(read(box_output(box), bytes, 1) == -1 && errno == EAGAIN);
    assert_false(box_ended(box, 0.02));
    box_kill(box);
    assert_true(box_ended(box, 10));
    assert_true(write(box_input(box), bytes, sizeof bytes) == -1 && errno == EAGAIN); /* and no SIGPIPE */
    assert_int_equal(read(box_output(box), bytes, 1), 0);
    const struct box_report report = finish(box);
    assert_true(report.verdict == BOX_OK && report.killed);
}

TEST(the_cpu_clock_runs_and_survives_a_kill)
{
    struct box *box = start(SPEC("spin=0.2 thread sleep"));
    assert_true(await_output(box, "thread: ok"));
    assert_cpu(box_cpu_seconds(box), 0.185);
    box_kill(box);
    assert_cpu(finish(box).cpu_seconds, 0.195);
}

static int count_descriptors(void)
{
    int count = 0;
    for (int fd = 0; fd < 1024; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

static void *start_and_leave(void *spec)
{
    struct box_report failure;
    return box_start(spec, &failure);
}

TEST(boxes_outlive_their_threads_and_hold_none_of_each_others_pipes)
{
    const int descriptors = count_descriptors();
    pthread_t threads[12];
    void *boxes[LENGTH_OF(threads)];
    for (size_t i = 0; i < LENGTH_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, start_and_leave, (void *)SPEC("echo")), 0);
    for (size_t i = 0; i < LENGTH_OF(threads); i++)
        assert_true(pthread_join(threads[i], &boxes[i]) == 0 && boxes[i]);
    for (size_t i = 0; i < LENGTH_OF(threads); i++) {
        const char *text = format("box %zu", i);
        assert_true(fd_write_all(box_input(boxes[i]), text, strlen(text)) && await_output(boxes[i], text));
        box_close_input(boxes[i]);
        assert_int_equal(finish(boxes[i]).verdict, BOX_OK);
    }
    assert_int_equal(count_descriptors(), descriptors);
    assert_true(waitpid(-1, NULL, WNOHANG | __WALL) == -1 && errno == ECHILD);
}

/* Returns the first failure's message, for the caller to free, or NULL. */
static void *run_repeatedly(void *spec)
{
    for (int i = 0; i < (getenv("TILEJUDGE_TEST_EMULATED") ? 2 : 25); i++) {
        struct box_report report;
        struct box *box = box_run(spec, NULL, &report);
        box_close(&box);
        if (report.verdict != BOX_OK)
            return strdup(report.message);
    }
    return NULL;
}

/* An init process starts with every descriptor of the judge, and a file that is open for writing cannot be
 * run. */
TEST(a_program_just_copied_in_starts_while_other_threads_make_boxes)
{
    struct box_spec spec = {.argv = (const char *[]){"./subject", NULL}, .folder = host_path(".")};
    pthread_t threads[8];
    for (size_t i = 0; i < LENGTH_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_repeatedly, &spec), 0);
    const char *failure = "";
    for (size_t i = 0; i < LENGTH_OF(threads); i++) {
        void *message;
        assert_int_equal(pthread_join(threads[i], &message), 0);
        failure = message ? format("%s", (char *)message) : failure;
        free(message);
    }
    assert_string_equal(failure, "");
}

TEST(a_program_held_open_by_the_judge_is_the_judges_failure)
{
    SCOPED_FD int writer = open(host_path("subject"), O_WRONLY | O_CLOEXEC);
    const struct outcome *outcome = RUN("exit=0");
    if (outcome->report.verdict != BOX_OK) /* some kernels run such a file */
        assert_verdict(outcome, BOX_JE);
}

TEST(a_daemon_ends_with_the_run)
{
    static const enum box_tier tiers[] = {BOX_TIER_BEST, BOX_TIER_NONE};
    for (size_t i = 0; i < LENGTH_OF(tiers); i++) {
        struct box *box = start(SPEC(format("%s daemon daemon echo", mark()), .tier = tiers[i]));
        assert_true(await_output(box, "daemon: ok\ndaemon: ok"));
        assert_true(count_marked() >= 3);
        box_close_input(box);
        assert_true(box_ended(box, 10));
        assert_int_equal(count_marked(), 0);
        assert_int_equal(finish(box).verdict, BOX_OK);
    }
}

TEST(an_init_process_killed_from_outside_is_the_judges_failure)
{
    struct box *box = start(SPEC(format("%s daemon sleep", mark())));
    assert_true(await_output(box, "daemon: ok"));
    assert_int_equal(kill(box->init_pid, SIGKILL), 0);
    assert_int_equal(finish(box).verdict, BOX_JE);
    assert_eventually(count_marked() == 0);
}

/* The folders that a box has on the host, as paths; "" for none. */
struct traces {
    char paths[CGROUP_CONTROLLER_COUNT + 1][PATH_MAX];
};

static void note_trace(char *path, const struct locked_dir *dir)
{
    if (dir->remove)
        assert_non_null(realpath(format("/proc/self/fd/%d", dir->fd), path));
}

static int count_left(const struct traces *traces)
{
    int count = 0;
    for (size_t i = 0; i < LENGTH_OF(traces->paths); i++)
        count += access(traces->paths[i], F_OK) == 0;
    return count;
}

/* Becomes a judge that is killed while its box runs. */
static _Noreturn void judge_and_die(struct traces *traces)
{
    struct box_report failure;
    struct box *box = box_start(SPEC(format("%s daemon sleep", mark())), &failure);
    if (!box || !await_output(box, "daemon: ok"))
        _exit(1);
    for (int i = 0; i < CGROUP_CONTROLLER_COUNT; i++)
        note_trace(traces->paths[i], &box->meter.cgroup.dirs[i]);
    note_trace(traces->paths[CGROUP_CONTROLLER_COUNT], &box->plan.scratch);
    raise(SIGKILL);
    _exit(1);
}

TEST(a_box_dies_with_its_judge_and_the_next_run_sweeps_up)
{
    struct traces *traces =
        mmap(NULL, sizeof *traces, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pid_t judge = fork();
    if (judge == 0)
        judge_and_die(traces);
    int status;
    assert_true(waitpid(judge, &status, 0) == judge && status == SIGKILL);
    assert_eventually(count_marked() == 0);
    assert_verdict(RUN("exit=0"), BOX_OK);
    assert_eventually(count_left(traces) == 0); /* another judge on the machine may be the one that sweeps */
    munmap(traces, sizeof *traces);
}

TEST(no_run_gets_anothers_limits_or_counts)
{
    struct box *small = start(
        SPEC("thread echo", .limits = {.memory_bytes = 8 * BOX_MB, .disk_bytes = BOX_MB, .processes = 2}));
    assert_true(await_output(small, "thread: ok"));
    assert_verdict(RUN("spin=0.4 eat=256", .limits = {.memory_bytes = 8 * BOX_MB, .disk_bytes = BOX_MB}),
                   BOX_MLE);
    const struct outcome *outcome = RUN("eat=24 children=4 sleep=0.05");
    assert_verdict(outcome, BOX_OK);
    assert_cpu(outcome->report.cpu_seconds, 0);
    box_close_input(small);
    const struct box_report report = finish(small);
    assert_int_equal(report.verdict, BOX_OK);
    assert_cpu(report.cpu_seconds, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOX_TEST(the_tier_and_backend_are_found_by_trying),
        BOX_TEST(input_is_fed_while_output_is_read),
        BOX_TEST(a_command_that_never_reads_cannot_block_the_caller),
        BOX_TEST(the_cpu_clock_runs_and_survives_a_kill),
        BOX_TEST(boxes_outlive_their_threads_and_hold_none_of_each_others_pipes),
        BOX_TEST(a_program_just_copied_in_starts_while_other_threads_make_boxes),
        BOX_TEST(a_program_held_open_by_the_judge_is_the_judges_failure),
        BOX_TEST(a_daemon_ends_with_the_run),
        BOX_TEST(an_init_process_killed_from_outside_is_the_judges_failure),
        BOX_TEST(a_box_dies_with_its_judge_and_the_next_run_sweeps_up),
        BOX_TEST(no_run_gets_anothers_limits_or_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
