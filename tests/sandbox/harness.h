/*
 * What the sandbox's tests share. They take whatever tier and backend the machine gives; matrix.sh runs them
 * in each setting. They aim only at files, processes, terminals and loopback listeners that they made.
 */
#pragma once

#include "sandbox/process/system.h"
#include "tests/support/unit.h"

/* Each test has a fresh folder that anyone may read, and what `format` and `run` made is freed after it. */
#define BOX_TEST(name) cmocka_unit_test_setup_teardown(name, harness_set_up, harness_tear_down)
int harness_set_up(void **state);
int harness_tear_down(void **state);

const char *format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A path in the test's folder. */
const char *host_path(const char *name);
/* These two return the path. Anyone may change what they make, so only the box's isolation protects it. */
const char *host_folder(const char *name);
const char *host_file(const char *name, size_t size);
off_t size_of(const char *path);

struct outcome {
    struct box_report report;
    const char *output;
    size_t output_length;
    struct box *box;
};

/* Completes a spec to run tools/subject.c with these acts, parted by spaces. */
const struct box_spec *subject(struct box_spec spec, const char *acts);
const struct outcome *run_spec(const struct box_spec *spec, struct box_streams streams);

/* The arguments after the acts are fields of the spec. */
#define SPEC(acts, ...) subject((struct box_spec){.argv = NULL, __VA_ARGS__}, acts)
#define RUN(...) run_spec(SPEC(__VA_ARGS__), (struct box_streams){0})

#define assert_verdict(run, wanted)                                                                          \
    do {                                                                                                     \
        const struct box_report *report_ = &(run)->report;                                                   \
        if (report_->verdict != (wanted))                                                                    \
            fail_msg("%s, not %s: %s %s", box_verdict_name(report_->verdict), box_verdict_name(wanted),      \
                     report_->message, report_->error_tail);                                                 \
    } while (0)

#define assert_limit(run, verdict, wanted)                                                                   \
    do {                                                                                                     \
        const struct outcome *outcome_ = (run);                                                              \
        assert_verdict(outcome_, verdict);                                                                   \
        assert_string_equal(box_limit_name(outcome_->report.limit), wanted);                                 \
    } while (0)

/* The subject ran to its end, and none of its acts succeeded. */
#define assert_denied(run)                                                                                   \
    do {                                                                                                     \
        const struct outcome *outcome_ = (run);                                                              \
        assert_verdict(outcome_, BOX_OK);                                                                    \
        if (!strstr(outcome_->output, ": E") || strstr(outcome_->output, ": ok"))                            \
            fail_msg("not denied: %s", outcome_->output);                                                    \
    } while (0)

/* Polls for up to ten seconds. */
#define assert_eventually(condition)                                                                         \
    for (const double deadline_ = monotonic_seconds() + 10; !(condition); usleep(5000))                      \
        if (monotonic_seconds() > deadline_)                                                                 \
    fail_msg("never true: %s", #condition)

/* The CPU seconds that starting and ending processes may add. */
#define CPU_OVERHEAD 0.3

#define assert_cpu(seconds, least)                                                                           \
    assert_in_range((seconds)*1000, (least)*1000, ((least) + CPU_OVERHEAD) * 1000)

/* Reads from a box until this text has come. */
bool await_output(struct box *box, const char *text);

/* The act that marks this test's processes, and how many of them live. */
const char *mark(void);
int count_marked(void);
