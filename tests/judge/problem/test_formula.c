#include "judge/problem/formula.h"

#include <math.h>

#include "tests/support/unit.h"

static const struct formula_scope scope = {.game = GAME_2048, .missing[METRIC_RANK] = "no tournament"};

static double value_with(const char *text, const struct metrics *metrics)
{
    struct error error;
    AUTO_FREE struct formula *formula = formula_parse(text, &scope, &error);
    if (!formula)
        fail_msg("%s: %s", text, error.message);
    return formula_evaluate(formula, metrics);
}

static double value_of(const char *text)
{
    const struct metrics metrics = {
        .value = {[METRIC_GAMES] = 100, [METRIC_MEAN_SCORE] = 2003.2, [METRIC_WIN_RATE] = 0.57 * 100},
        .reach = {{256, 100}, {512, 40}, {1024, 2.5}},
        .reach_count = 3,
    };
    return value_with(text, &metrics);
}

static struct error error_of(const char *text)
{
    struct error error;
    assert_null(formula_parse(text, &scope, &error));
    return error;
}

TEST(operators_and_functions_have_their_usual_meaning)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1 + 2 * 3", 7},
        {"(1 + 2) * 3", 9},
        {"10 - 4 - 3", 3},
        {"24 / 4 / 2", 3},
        {"2 ^ 3 ^ 2", 512},
        {"-2 ^ 2", -4},
        {"2 ^ -1 * 4", 2},
        {"2 - -3", 5},
        {"1e3 + .5", 1000.5},
        {"1 < 2 and 2 <= 2 and 3 > 2 and 3 >= 3 and 1 != 2 and 2 == 2", 1},
        {"2 < 2 or 2 > 2 or 3 <= 2 or 2 >= 3 or 2 != 2 or 1 == 2", 0},
        {"1 or 0 and 0", 1},
        {"not 1 > 2", 1},
        {"not 0 and 0", 0},
        {"if(games > 50, 10, 20) + if(0, 1, 2)", 12},
        {"min(3, 1, 2) + max(3, 7)", 8},
        {"clamp(-1, 0, 5) + clamp(9, 0, 5) + clamp(2, 0, 5)", 7},
        {"ceil(1.1) + floor(1.9) + floor(-0.5)", 2},
        {"round(2.5) + round(-0.5)", 2},
        {"round(2.675, 2)", 2.68},
        {"round(1250, -2)", 1300},
        {"log2(1024) + exp(0)", 11},
        {"min(ceil(mean_score / 1000), 15)", 3},
        {"reach(2) + reach(512) + reach(1024) + reach(2048)", 142.5},
        {"\t1 +\r\n2 ", 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!(fabs(value_of(cases[i].text) - cases[i].value) < 1e-9))
            fail_msg("%s is %g, not %g", cases[i].text, value_of(cases[i].text), cases[i].value);
}

/* Against whole-number arithmetic, for every share of wins. */
TEST(binary_fractions_never_cost_a_point)
{
    static const int totals[] = {100, 300, 1000};
    for (size_t t = 0; t < COUNT_OF(totals); t++) {
        for (int games = totals[t], wins = 0; wins <= games; wins++) {
            const struct metrics metrics = {.value[METRIC_WIN_RATE] = (double)wins / games * 100};
            const int down = 100 * wins / games, up = (100 * wins + games - 1) / games;
            assert_int_equal(value_with("ceil(win_rate)", &metrics), up);
            assert_int_equal(value_with("floor(win_rate)", &metrics), down);
            assert_int_equal(value_with("ceil(100 - win_rate)", &metrics), 100 - down);
            assert_int_equal(value_with("win_rate >= 57", &metrics), down >= 57);
            assert_int_equal(value_with("win_rate > 7", &metrics), up > 7);
        }
    }
    assert_int_equal(value_of("ceil(57.000001)"), 58);
}

TEST(no_number_is_lost_only_behind_a_guard)
{
    static const char *const spoiled[] = {"0 / 0",       "min(0 / 0, 1)",   "max(1, log2(-1))",
                                          "0 / 0 > 1",   "if(0 / 0, 1, 2)", "clamp(0 / 0, 0, 1)",
                                          "1 and 0 / 0", "(0 / 0) ^ 0"};
    for (size_t i = 0; i < COUNT_OF(spoiled); i++)
        assert_true(isnan(value_of(spoiled[i])));
    assert_int_equal(value_of("if(1, 5, 0 / 0) + (0 and 0 / 0) + (1 or 0 / 0)"), 6);
    assert_true(value_of("log2(0) + 1") == -INFINITY);
}

TEST(a_mistake_names_its_column_and_its_cure)
{
    static const char *const cases[][2] = {
        {"1 + mean_scor", "column 5: unknown name \"mean_scor\"; did you mean \"mean_score\"?"},
        {"ciel(1)", "column 1: unknown function \"ciel\"; did you mean \"ceil\"?"},
        {"rank", "column 1: \"rank\" cannot be used here: no tournament"},
        {"reach(2000)", "column 7: 2048 has no tile 2000; did you mean 2048?"},
        {"reach", "reach takes a tile"},
        {"min(1)", "min is written min(a, b, ...)"},
        {"(1 + 2", "column 7: the formula ends where \")\" was expected"},
        {"1 2", "column 3: found \"2\" where an operator was expected"},
        {"games = 1", "compare with \"==\""},
        {"1 && 2", "write \"and\" for \"&&\""},
        {"2 ** 3", "write \"^\" for \"**\""},
        {"1 < 2 < 3", "column 7: comparisons do not chain"},
        {"2 × 3", "column 3: found \"×\""},
        {"0x10", "a number was expected"},
        {"1e999", "too large"},
        {"", "column 1: the formula ends"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct error error = error_of(cases[i][0]);
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(length_and_depth_are_limited)
{
    char text[FORMULA_LENGTH_LIMIT + 2] = "1";
    for (size_t at = 1; at + 2 <= FORMULA_LENGTH_LIMIT; at += 2)
        memcpy(text + at, "+1", 3);
    assert_int_equal(value_of(text), FORMULA_LENGTH_LIMIT / 2);
    memset(text, '(', FORMULA_LENGTH_LIMIT);
    struct error error = error_of(text);
    assert_contains(error.message, "nested more than 50 deep");
    text[FORMULA_LENGTH_LIMIT] = '1';
    error = error_of(text);
    assert_contains(error.message, "longer than 1000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_and_functions_have_their_usual_meaning),
        cmocka_unit_test(binary_fractions_never_cost_a_point),
        cmocka_unit_test(no_number_is_lost_only_behind_a_guard),
        cmocka_unit_test(a_mistake_names_its_column_and_its_cure),
        cmocka_unit_test(length_and_depth_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
