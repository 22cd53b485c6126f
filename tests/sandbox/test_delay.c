#include "tests/support/unit.h"

#include "sandbox/limits/delay.h"

static double delay(double cpu, double wait, uint64_t switches, double box_cpu)
{
    return delay_of_thread(&(struct delayed_thread){0}, (struct thread_times){cpu, wait, switches}, box_cpu);
}

TEST(only_waiting_for_others_is_delay)
{
    assert_float_equal(delay(1, 5, 300, 1), 5, 1e-6);
    /* One of ten threads, for ten seconds: alone on a core, on two cores, and with half a core. */
    assert_float_equal(delay(1, 9, 300, 10), 0, 1e-6);
    assert_float_equal(delay(2, 8, 600, 20), 0, 1e-6);
    assert_float_equal(delay(0.5, 9.5, 150, 5), 5, 1e-6);
}

TEST(a_thread_that_gives_its_core_away_earns_little)
{
    assert_true(delay(0.01, 10, 3000, 0.01) < 0.05);
}

TEST(processes_that_follow_each_other_add_up)
{
    const struct delayed_thread second = {.delay_at_birth = 3, .box_cpu_at_birth = 1};
    assert_float_equal(delay_of_thread(&second, (struct thread_times){1, 4, 300}, 2), 7, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_waiting_for_others_is_delay),
        cmocka_unit_test(a_thread_that_gives_its_core_away_earns_little),
        cmocka_unit_test(processes_that_follow_each_other_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
