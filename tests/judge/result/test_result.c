#include "judge/result/result.h"

#include "tests/support/unit.h"

static void apply(struct result *result, const char *points)
{
    char text[512];
    snprintf(text, sizeof text,
             "{\"format\": 1, \"criteria\": [{\"name\": \"分數\", \"points\": \"%s\", \"max\": 100}],"
             "\"penalties\": [{\"name\": \"Slow\", \"when\": \"moves_per_second < speed_limit\","
             "\"percent\": 30}, {\"name\": \"Late\", \"when\": \"days_late\", \"percent\": 30}]}",
             points);
    struct error error;
    AUTO_JSON cJSON *json = json_parse(text, strlen(text), &error);
    AUTO(rubric_free) struct rubric rubric;
    assert_true(rubric_from_json(json, &(struct formula_scope){.game = GAME_2048}, &rubric, &error));
    result_apply_rubric(result, &rubric);
}

static struct result slow_run(void)
{
    struct result result = {.seed = UINT64_MAX, .seeded = true};
    result.metrics = (struct metrics){
        .measured = METRIC_BIT(METRIC_REACH), .reach = {{512, 100}, {1024, 12.5}}, .reach_count = 2};
    metrics_set(&result.metrics, METRIC_GAMES, 1000);
    metrics_set(&result.metrics, METRIC_MEAN_SCORE, 1109.96);
    metrics_set(&result.metrics, METRIC_MOVES_PER_SECOND, 99999.7);
    metrics_set(&result.metrics, METRIC_SPEED_LIMIT, 100000);
    strbuf_add_text(&result.problem, "demo");
    string_list_add(&result.warnings, "a \033[2Jwarning");
    return result;
}

static struct result reread(const struct result *result)
{
    AUTO_JSON cJSON *json = result_to_json(result);
    AUTO_STRBUF struct strbuf text = {0};
    json_print(&text, json);
    struct error error;
    AUTO_JSON cJSON *parsed = json_parse(text.data, text.length, &error);
    struct result copy = {0};
    assert_true(result_from_json(parsed, &copy, &error));
    return copy;
}

TEST(the_message_never_rounds_up_to_a_limit)
{
    AUTO_RESULT struct result result = slow_run();
    apply(&result, "80");
    assert_string_equal(result.message.data,
                        "Accepted: 1,000 games with a mean score of 1,109.9, at 99,999 moves a CPU second. "
                        "That is under the speed limit of 100,000.");
}

TEST(a_result_reads_back_and_shows_the_same)
{
    AUTO_RESULT struct result result = slow_run();
    apply(&result, "mean_score / 17");
    AUTO_RESULT struct result copy = reread(&result);
    AUTO_STRBUF struct strbuf before = {0}, after = {0};
    result_write(&before, &result, false);
    result_write(&after, &copy, false);
    assert_string_equal(before.data, after.data);
    assert_contains(after.data, "18446744073709551615");
    assert_contains(after.data, "not applied: days_late was not measured");
    assert_contains(after.data, "Grade: 45.70 / 100");
    assert_null(strchr(after.data, '\033'));
}

TEST(a_faulty_rubric_gives_no_grade_and_a_fixed_one_regrades)
{
    AUTO_RESULT struct result result = slow_run();
    apply(&result, "log2(-1)");
    AUTO_JSON cJSON *json = result_to_json(&result);
    assert_int_equal(result.verdict, VERDICT_JE);
    assert_true(cJSON_IsNull(json_get(json, "grade")));
    AUTO_RESULT struct result copy = reread(&result);
    apply(&copy, "reach(1024) * 8");
    assert_int_equal(copy.verdict, VERDICT_AC);
    assert_true(copy.marks.grade == 70);
}

TEST(no_rubric_rescues_a_failed_run)
{
    AUTO_RESULT struct result result = slow_run();
    const struct box_report report = {
        .verdict = BOX_RTE, .exit_code = 139, .error_tail = "\033[31m\aoops\n", .error_tail_length = 11};
    assert_false(result_take_report(&result, &report));
    apply(&result, "100");
    assert_int_equal(result.verdict, VERDICT_RTE);
    assert_true(result.marks.grade == 0);
    assert_contains(result.message.data, "SIGSEGV");
    assert_string_equal(result.details.data, "Standard error ends with:\noops\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_message_never_rounds_up_to_a_limit),
        cmocka_unit_test(a_result_reads_back_and_shows_the_same),
        cmocka_unit_test(a_faulty_rubric_gives_no_grade_and_a_fixed_one_regrades),
        cmocka_unit_test(no_rubric_rescues_a_failed_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
