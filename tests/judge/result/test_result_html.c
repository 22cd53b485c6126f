#include "judge/result/result_html.h"

#include "tests/support/unit.h"

TEST(scores_keep_their_tenths_and_nothing_is_rounded_up)
{
    AUTO_RESULT struct result result = {.verdict = VERDICT_AC};
    metrics_set(&result.metrics, METRIC_MEAN_SCORE, 4967.98);
    metrics_set(&result.metrics, METRIC_MEDIAN_SCORE, 3313.5);
    metrics_set(&result.metrics, METRIC_MOVES_PER_SECOND, 99999.7);
    AUTO_STRBUF struct strbuf html = {0};
    result_html(&html, &result, (struct result_html_options){0});
    assert_contains(html.data, "<dt>Mean score</dt><dd>4,967.9</dd>");
    assert_contains(html.data, "<dt>Median score</dt><dd>3,313.5</dd>");
    assert_contains(html.data, "<dt>Moves a second</dt><dd>99,999</dd>");
}

TEST(the_page_says_how_near_the_limit_it_was)
{
    AUTO_RESULT struct result result = {.verdict = VERDICT_AC, .runs = 4, .disturbed_runs = 1};
    metrics_set(&result.metrics, METRIC_MOVES_PER_SECOND, 96800);
    metrics_set(&result.metrics, METRIC_SPEED_LIMIT, 100000);
    AUTO_JSON cJSON *json = result_to_json(&result);
    AUTO_RESULT struct result stored = {0};
    struct error error;
    assert_true(result_from_json(json, &stored, &error));
    AUTO_STRBUF struct strbuf html = {0};
    result_html(&html, &stored, (struct result_html_options){0});
    assert_contains(html.data,
                    "<dt>Timing</dt><dd>The speed was 3.2% under the speed limit. The judge ran it 4 "
                    "times and took the best time. The machine was busy in 1 of the runs.</dd>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_keep_their_tenths_and_nothing_is_rounded_up),
        cmocka_unit_test(the_page_says_how_near_the_limit_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
