#include "tests/support/unit.h"

#include <math.h>

#include "judge/result/timing.h"

/* A program that needs `needed` of its CPU limit in this run. `slowdown` is the run's bound. */
struct given {
    double needed, slowdown, shortfall;
    bool starved, failed;
};

#define QUIET(needed_, shortfall_)                                                                           \
    {                                                                                                        \
        .needed = (needed_), .slowdown = 1, .shortfall = (shortfall_)                                        \
    }
#define BUSY(needed_, shortfall_)                                                                            \
    {                                                                                                        \
        .needed = (needed_), .slowdown = 2.5, .shortfall = (shortfall_)                                      \
    }
#define STARVED                                                                                              \
    {                                                                                                        \
        .needed = 0.1, .slowdown = 5, .shortfall = INFINITY, .starved = true                                 \
    }
#define CRASH                                                                                                \
    {                                                                                                        \
        .needed = 0.1, .slowdown = 1, .shortfall = INFINITY, .failed = true                                  \
    }
#define FREE INFINITY /* time costs no points */

static const struct {
    const char *name;
    struct given runs[TIMING_MOST_RUNS]; /* exactly those that the rule asks for */
    int kept;                            /* counted from 1; 0 for JE */
} cases[] = {
    {"fast enough", {QUIET(0.5, FREE)}, 1},
    {"fast enough though disturbed", {BUSY(0.99, FREE)}, 1},
    {"a crash", {CRASH}, 1},
    {"half the speed limit", {QUIET(0.5, 2)}, 1},
    {"too slow for any load to explain", {BUSY(0.5, 3)}, 1},
    {"slow only while disturbed", {BUSY(0.5, 1.5), QUIET(0.2, FREE)}, 2},
    {"slow when quiet too", {BUSY(0.6, 2.4), QUIET(0.5, 2)}, 2},
    {"always disturbed", {BUSY(0.5, 2), BUSY(0.5, 2), BUSY(0.5, 2), BUSY(0.5, 2)}, 0},
    {"near, and under each time", {QUIET(0.53, 1.06), QUIET(0.51, 1.02), QUIET(0.52, 1.04)}, 2},
    {"near, and then over", {QUIET(0.51, 1.02), QUIET(0.49, FREE)}, 2},
    {"near, and then far", {QUIET(0.51, 1.02), QUIET(0.7, 1.4), QUIET(0.7, 1.4)}, 1},
    {"near, and then disturbed", {QUIET(0.51, 1.02), BUSY(0.7, 1.4), BUSY(0.7, 1.4), BUSY(0.7, 1.4)}, 1},
    {"a repeat that crashes costs nothing", {QUIET(0.51, 1.02), CRASH, CRASH, CRASH}, 1},
    {"an endless loop", {QUIET(INFINITY, FREE), QUIET(INFINITY, FREE)}, 1},
    {"an endless loop on a busy machine", {BUSY(INFINITY, FREE), BUSY(INFINITY, FREE)}, 1},
    {"the load starts later", {QUIET(INFINITY, FREE), BUSY(INFINITY, FREE), BUSY(INFINITY, FREE)}, 1},
    {"just over the CPU limit once", {QUIET(1.02, FREE), QUIET(0.98, FREE)}, 2},
    {"just over the CPU limit", {QUIET(1.02, FREE), QUIET(1.03, FREE), QUIET(1.01, FREE)}, 1},
    {"over the CPU limit only while disturbed", {BUSY(1.5, FREE), BUSY(1.4, FREE), QUIET(0.8, FREE)}, 3},
    {"over the CPU limit when quiet too", {BUSY(1.9, FREE), QUIET(1.5, FREE)}, 1},
    {"over the CPU limit, always disturbed",
     {BUSY(1.5, FREE), BUSY(1.5, FREE), BUSY(1.5, FREE), BUSY(1.5, FREE)},
     0},
    {"starved once", {STARVED, BUSY(0.5, FREE)}, 2},
    {"starved, and then a crash", {STARVED, CRASH}, 2},
    {"always starved", {STARVED, STARVED, STARVED, STARVED}, 0},
};

TEST(the_rule_asks_for_these_runs_and_keeps_that_one)
{
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct run_series series = RUN_SERIES_INIT;
        int kept = 0;
        for (int n = 0; n < TIMING_MOST_RUNS && cases[i].runs[n].slowdown; n++) {
            const struct given given = cases[i].runs[n];
            if (series.state != SERIES_OPEN)
                fail_msg("%s: decided after %d runs", cases[i].name, n);
            const struct measured_run run = {.slowdown = given.slowdown,
                                             .limit_used = fmin(given.needed / series.stretch, 1),
                                             .starved = given.starved,
                                             .failed = given.failed,
                                             .shortfall = given.shortfall,
                                             .cost = given.needed};
            kept = run_series_add(&series, run) ? n + 1 : kept;
        }
        if (series.state != (cases[i].kept ? SERIES_SETTLED : SERIES_TOO_BUSY) ||
            (cases[i].kept && kept != cases[i].kept))
            fail_msg("%s: state %d, kept run %d", cases[i].name, series.state, kept);
    }
}

static double slowdown(double cpu, double delay, double switches)
{
    return timing_slowdown(
        &(struct run_times){.cpu_seconds = cpu, .delay_seconds = delay, .switches = switches});
}

TEST(only_delay_disturbs_a_run_and_switches_make_it_worse)
{
    assert_true(slowdown(10, 0, 1e6) == 1);
    assert_true(slowdown(10, 2.5, 1000) == 1);
    assert_true(slowdown(0.001, 0.004, 3) == 1);
    assert_float_equal(slowdown(10, 2.6, 0), 2, 1e-6);
    assert_float_equal(slowdown(10, 50, 50000), 4, 1e-6);
    assert_true(slowdown(10, 50, 1e6) == TIMING_MOST_SLOWDOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rule_asks_for_these_runs_and_keeps_that_one),
        cmocka_unit_test(only_delay_disturbs_a_run_and_switches_make_it_worse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
