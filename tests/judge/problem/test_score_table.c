#include "judge/problem/formula.h"

#include <math.h>

#include "tests/support/unit.h"
#include "validator/engine/random.h"
#include "validator/engine/rules_json.h"

/* The metrics of these games, after they were stored and read back. Leaves the scores sorted. */
static size_t store_games(uint64_t *scores, const int *tiles, size_t count, struct metrics *stored)
{
    struct error error;
    AUTO_JSON cJSON *name = cJSON_CreateString("2048");
    AUTO_FREE struct rules *rules = rules_from_json(name, &error);
    struct summary summary = {0};
    for (size_t i = 0; i < count; i++)
        summary_add(&summary, &(struct game_outcome){.score = scores[i], .max_tile = tiles ? tiles[i] : 5});
    struct metrics metrics = {0};
    metrics_set_games(&metrics, rules, &summary, scores);
    AUTO_JSON cJSON *json = metrics_to_json(&metrics);
    AUTO_FREE char *text = cJSON_PrintUnformatted(json);
    AUTO_JSON cJSON *read = json_parse(text, strlen(text), &error);
    assert_true(metrics_from_json(read, stored, &error));
    return strlen(text);
}

static double value_of(const char *text, const struct metrics *metrics)
{
    struct error error;
    AUTO_FREE struct formula *formula = formula_parse(text, &(struct formula_scope){0}, &error);
    assert_non_null(formula);
    return formula_lacks(formula, metrics) ? NAN : formula_evaluate(formula, metrics);
}

TEST(the_best_games_and_a_share_come_from_a_stored_result)
{
    struct metrics metrics;
    store_games((uint64_t[]){100, 20000, 19999, 50000, 7, 0}, (int[]){4, 11, 11, 12, 2, 8}, 6, &metrics);
    assert_true(value_of("reach_score(20000) == 100 / 3", &metrics) == 1);
    assert_true(value_of("reach_score(0)", &metrics) == 100);
    assert_true(value_of("reach_score(50001)", &metrics) == 0);
    assert_true(value_of("mean_best_score(2)", &metrics) == 35000);
    assert_true(value_of("mean_best_score(100) == mean_score", &metrics) == 1);
    assert_true(value_of("mean_best_tile(2)", &metrics) == 3072);
    assert_true(value_of("mean_best_tile_index(4)", &metrics) == 10.5);
    assert_true(value_of("mean_best_tile_index(100)", &metrics) == 8);
}

TEST(many_games_stay_small_and_a_share_is_rounded_down_to_a_tenth)
{
    static uint64_t scores[54321];
    struct random random = random_stream(1, RANDOM_OTHER, 0);
    for (const size_t *count = (size_t[]){1001, 1999, COUNT_OF(scores), 0}; *count; count++) {
        for (size_t i = 0; i < *count; i++)
            scores[i] = random_below(&random, 900000);
        struct metrics metrics;
        assert_true(store_games(scores, NULL, *count, &metrics) < 8500);
        for (size_t first = 1; first < *count; first += 97) {
            const size_t tenths = 1000 * (*count - first) / *count;
            if (scores[first - 1] < scores[first])
                assert_true(score_table_reach(&metrics.scores, (double)scores[first]) == (double)tenths / 10);
        }
        assert_true(value_of("mean_best_score(2)", &metrics) ==
                    (double)(scores[*count - 1] + scores[*count - 2]) / 2);
    }
}

TEST(a_result_without_scores_still_has_its_best_tiles)
{
    const char *text = "{\"games\": 4, \"reach\": {\"512\": 100, \"1024\": 25}}";
    struct error error;
    struct metrics metrics;
    AUTO_JSON cJSON *json = json_parse(text, strlen(text), &error);
    assert_true(metrics_from_json(json, &metrics, &error));
    assert_true(value_of("mean_best_tile(2)", &metrics) == 768);
    assert_true(isnan(value_of("mean_best_score(2)", &metrics)));
}

TEST(a_wrong_argument_is_named)
{
    struct error error;
    const char *const texts[] = {"mean_best_tile(0)", "mean_best_score(2.5)", "mean_best_tile_index(101)"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_null(formula_parse(texts[i], &(struct formula_scope){0}, &error));
        assert_contains(error.message, "a whole number of games from 1 to 100");
    }
    assert_null(formula_parse("reach_score", &(struct formula_scope){0}, &error));
    assert_contains(error.message, "as in reach_score(20000)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_games_and_a_share_come_from_a_stored_result),
        cmocka_unit_test(many_games_stay_small_and_a_share_is_rounded_down_to_a_tenth),
        cmocka_unit_test(a_result_without_scores_still_has_its_best_tiles),
        cmocka_unit_test(a_wrong_argument_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
