#include "tests/support/unit.h"

#include <math.h>

#include "validator/engine/random.h"
#include "validator/statistics/interval.h"

TEST(intervals_match_worked_values)
{
    struct moments moments = {0};
    moments_add(&moments, 1);
    assert_true(isnan(interval_of_mean(&moments).low));
    for (int value = 2; value <= 10; value++)
        moments_add(&moments, value);
    assert_float_equal(interval_of_mean(&moments).high, 5.5 + 2.262 * 0.95743, 0.003);
    assert_float_equal(interval_of_percent(20, 100).low, 13.337, 0.001);
    assert_float_equal(interval_of_percent(20, 100).high, 28.883, 0.001);
    assert_true(interval_of_percent(0, 10).low == 0 && interval_of_percent(100, 10).high == 100);
    assert_float_equal(interval_of_percent(0, 10).high, 27.753, 0.001);
}

TEST(the_mean_is_covered_19_times_in_20_however_few_the_values)
{
    enum {
        TRIALS = 10000
    };
    struct random random = random_stream(1, RANDOM_OTHER, 0);
    for (int count = 2; count <= 12; count++) {
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            struct moments moments = {0};
            for (int i = 0; i < count; i++)
                moments_add(&moments, sqrt(-2 * log(1 - random_fraction(&random))) *
                                          cos(2 * M_PI * random_fraction(&random)));
            const struct interval interval = interval_of_mean(&moments);
            covered += interval.low <= 0 && 0 <= interval.high;
        }
        assert_in_range(covered, 9420, 9580);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_match_worked_values),
        cmocka_unit_test(the_mean_is_covered_19_times_in_20_however_few_the_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
