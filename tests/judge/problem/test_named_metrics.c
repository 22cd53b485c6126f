#include "judge/problem/formula.h"

#include "tests/support/unit.h"

static bool declare(const char *text, struct formula_scope *scope, struct error *error)
{
    AUTO_JSON cJSON *json = json_parse(text, strlen(text), error);
    assert_non_null(json);
    return metric_declarations_read(json, formula_reserves, &scope->named, error);
}

TEST(a_formula_uses_a_named_metric_that_was_stored)
{
    struct formula_scope scope = {0};
    struct error error;
    assert_true(declare("{\"order\": {\"max\": 9}, \"loss\": {\"min\": -5, \"max\": 0}}", &scope, &error));
    AUTO_FREE struct formula *formula = formula_parse("2 * order + loss", &scope, &error);
    struct metrics metrics = {0}, stored;
    named_metrics_set(&metrics.named, "loss", -3);
    assert_string_equal(formula_lacks(formula, &metrics), "order");
    named_metrics_set(&metrics.named, "order", 4);
    AUTO_JSON cJSON *json = metrics_to_json(&metrics);
    assert_true(metrics_from_json(json, &stored, &error));
    assert_null(formula_lacks(formula, &stored));
    assert_true(formula_evaluate(formula, &stored) == 5);
    assert_null(formula_parse("los", &scope, &error));
    assert_contains(error.message, "\"loss\"");
}

TEST(a_wrong_declaration_is_named)
{
    static const char *const cases[][2] = {
        {"[\"a\"]", "must be an object"},
        {"{\"Right\": {\"max\": 1}}", "small letters"},
        {"{\"cpu_seconds\": {\"max\": 1}}", "already means"},
        {"{\"not\": {\"max\": 1}}", "already means"},
        {"{\"a\": {}}", "\"max\""},
        {"{\"a\": {\"min\": 1, \"max\": 1}}", "more than"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        assert_false(declare(cases[i][0], &(struct formula_scope){0}, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_formula_uses_a_named_metric_that_was_stored),
        cmocka_unit_test(a_wrong_declaration_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
