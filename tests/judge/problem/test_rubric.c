#include "judge/problem/rubric.h"

#include <math.h>

#include "tests/support/unit.h"

/* `lines` is the inside of a rubric.json, with ' for ". The run has a mean score of 0 and is 2 days late. */
static bool apply(const char *lines, struct marks *marks, struct error *error)
{
    char text[1024];
    snprintf(text, sizeof text, "{'format': 1, %s}", lines);
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    AUTO_JSON cJSON *json = json_parse(text, strlen(text), error);
    assert_non_null(json);
    struct metrics metrics = {0};
    metrics_set(&metrics, METRIC_MEAN_SCORE, 0);
    metrics_set(&metrics, METRIC_DAYS_LATE, 2);
    AUTO(rubric_free) struct rubric rubric;
    return rubric_from_json(json, &(struct formula_scope){0}, &rubric, error) &&
           rubric_apply(&rubric, &metrics, marks, error);
}

static struct marks marks_of(const char *lines)
{
    struct marks marks = {0};
    struct error error;
    if (!apply(lines, &marks, &error))
        fail_msg("%s", error.message);
    return marks;
}

#define assert_hundredths(value, expected) assert_int_equal(lround((value)*100), expected)

TEST(a_criterion_is_held_between_nothing_and_its_max)
{
    const struct marks marks = marks_of("'criteria': [{'name': 'a', 'points': '30', 'max': 10},"
                                        "{'name': 'b', 'points': '-5', 'max': 10},"
                                        "{'name': 'c', 'points': 'log2(mean_score)', 'max': 10},"
                                        "{'name': 'd', 'points': '1 / 3', 'bonus': true}]");
    assert_true(marks.grade == 10.33);
    assert_hundredths(marks.full, 3000);
    assert_hundredths(marks.criteria[1].points + marks.criteria[2].points, 0);
}

TEST(an_entry_by_hand_has_a_maximum_and_no_formula)
{
    struct marks marks = marks_of("'criteria': [{'name': 'a', 'by_hand': true, 'max': 20}],"
                                  "'penalties': [{'name': 'b', 'by_hand': true}]");
    assert_true(marks_pending(&marks) && marks.full == 20 && !marks.penalty_count);
    struct error error;
    assert_false(apply("'criteria': [{'name': 'a', 'by_hand': true, 'bonus': true}]", &marks, &error));
    assert_contains(error.message, "max");
    assert_false(
        apply("'criteria': [{'name': 'a', 'by_hand': true, 'max': 1, 'points': 1}]", &marks, &error));
    assert_contains(error.message, "remove it");
}

TEST(penalties_take_their_share_of_what_the_cap_leaves)
{
    const struct marks marks =
        marks_of("'cap': 100, 'criteria': [{'name': 'a', 'points': 120, 'max': 120}], 'penalties': ["
                 "{'name': 'b', 'when': 'days_late > 0', 'percent': 30},"
                 "{'name': 'c', 'when': '0.1 + 0.2 - 0.3', 'percent': 50},"
                 "{'name': 'd', 'when': 1, 'percent': '15 * days_late'}]");
    assert_hundredths(marks.grade, 4900);
    assert_hundredths(marks.capped, 2000);
    assert_hundredths(marks.full, 10000);
    assert_int_equal(marks.penalty_count, 2);
    assert_hundredths(marks.penalties[1].points, 2100);
}

TEST(a_penalty_on_what_was_not_measured_takes_nothing)
{
    const struct marks marks =
        marks_of("'criteria': [{'name': 'a', 'points': 80, 'max': 80}],"
                 "'penalties': [{'name': 'b', 'when': 'moves_per_second < 5', 'percent': 30}]");
    assert_hundredths(marks.grade, 8000);
    assert_string_equal(marks.penalties[0].unmeasured, "moves_per_second");
}

TEST(mistakes_name_their_line)
{
    static const char *const cases[][2] = {
        {"'criteria': []", "needs at least one"},
        {"'criteria': [{'name': 'a', 'points': 1}]", "item 1 (a): the key \"max\" is missing"},
        {"'criteria': [{'name': 'a', 'point': 1, 'max': 1}]", "did you mean \"points\"?"},
        {"'criteria': [{'name': 'a', 'points': 1, 'max': 1}, {'name': 'a', 'points': 1, 'max': 1}]",
         "item 2 (a): \"name\": an earlier entry has the same name"},
        {"'criteria': [{'name': 'a', 'points': 1, 'max': 1}],"
         "'penalties': [{'name': 'b', 'when': 1, 'percent': 130}]",
         "a number from 0 to 100"},
        {"'criteria': [{'name': 'a', 'points': '0 / mean_score', 'max': 1}]", "\"a\" gives no number"},
        {"'criteria': [{'name': 'a', 'points': '1 / mean_score', 'bonus': true}]", "infinite points"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct marks marks;
        struct error error;
        assert_false(apply(cases[i][0], &marks, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_criterion_is_held_between_nothing_and_its_max),
        cmocka_unit_test(an_entry_by_hand_has_a_maximum_and_no_formula),
        cmocka_unit_test(penalties_take_their_share_of_what_the_cap_leaves),
        cmocka_unit_test(a_penalty_on_what_was_not_measured_takes_nothing),
        cmocka_unit_test(mistakes_name_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
