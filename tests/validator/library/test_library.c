/* The functions of tilejudge.h. tests/e2e/test_install.py checks the installed files. */
#include "tests/support/unit.h"
#include "validator/library/library.h"

enum {
    GAMES = 64
};

static cJSON *validate(const char *log, const char *options)
{
    AUTO_FREE char *report = tilejudge_validate_memory(log, strlen(log), options, NULL);
    assert_non_null(report);
    return cJSON_Parse(report);
}

/* Every step must be the afterstate that was promised, plus one tile. */
static void step_and_check(struct tilejudge_batch *batch, const uint8_t *actions)
{
    const struct tilejudge_state *games = tilejudge_batch_state(batch);
    const size_t cells = (size_t)games->rows * games->columns;
    uint8_t after[GAMES * DIRECTIONS * BOARD_CELLS], legal[GAMES * DIRECTIONS];
    uint32_t rewards[GAMES * DIRECTIONS];
    assert_true(tilejudge_batch_afterstates(batch, games->boards, GAMES, after, rewards, legal, NULL));
    assert_memory_equal(legal, games->legal, sizeof legal);
    assert_true(tilejudge_batch_step(batch, actions, NULL));
    for (size_t i = 0; i < GAMES; i++) {
        const size_t chosen = i * DIRECTIONS + actions[i];
        int new_tiles = 0;
        for (size_t cell = 0; cell < cells; cell++)
            new_tiles += games->boards[i * cells + cell] != after[chosen * cells + cell];
        assert_int_equal(new_tiles, legal[chosen]);
        assert_int_equal(games->rewards[i], rewards[chosen]);
    }
}

static void play_out(struct tilejudge_batch *batch)
{
    uint8_t actions[GAMES];
    for (size_t step = 0; memchr(tilejudge_batch_state(batch)->over, 0, GAMES); step++) {
        for (size_t i = 0; i < GAMES; i++)
            actions[i] = (step + i) % DIRECTIONS;
        step_and_check(batch, actions);
    }
}

static void check_games_of(const char *rules)
{
    struct tilejudge_batch *batch = tilejudge_batch_new(rules, GAMES, 7, TILEJUDGE_RECORD, NULL);
    play_out(batch);
    uint64_t best = 0;
    for (size_t i = 0; i < GAMES; i++)
        if (tilejudge_batch_state(batch)->scores[i] > best)
            best = tilejudge_batch_state(batch)->scores[i];
    AUTO_FREE char *log = tilejudge_batch_take_log(batch, true, NULL);
    char options[200];
    snprintf(options, sizeof options, *rules == '{' ? "{\"rules\": %s}" : "{\"rules\": \"%s\"}", rules);
    AUTO_JSON cJSON *report = validate(log, options);
    assert_string_equal(json_text(report, "verdict"), "valid");
    assert_int_equal(json_get(report, "games")->valueint, GAMES);
    assert_int_equal(json_get(report, "max_score")->valueint, best);

    tilejudge_batch_seed(batch, 7);
    play_out(batch);
    AUTO_FREE char *again = tilejudge_batch_take_log(batch, false, NULL);
    assert_string_equal(again, log);
    tilejudge_batch_free(batch);
}

TEST(every_rule_set_plays_valid_games_that_a_seed_repeats)
{
    for (const struct rule_spec *spec = rules_builtin; spec->name[0]; spec++)
        check_games_of(spec->name);
    check_games_of("{\"base\": \"2048\", \"rows\": 3, \"columns\": 3}");
}

TEST(autoreset_starts_the_slots_next_game)
{
    struct tilejudge_batch *one = tilejudge_batch_new("threes", 1, 3, TILEJUDGE_AUTORESET, NULL);
    struct tilejudge_batch *two = tilejudge_batch_new("threes", 2, 3, 0, NULL);
    const struct tilejudge_state *game = tilejudge_batch_state(one);
    for (uint8_t action = 0; !game->over[0]; action = (action + 1) % DIRECTIONS)
        tilejudge_batch_step(one, &action, NULL);
    tilejudge_batch_step(one, (uint8_t[]){TILEJUDGE_UP}, NULL);
    assert_memory_equal(game->boards, tilejudge_batch_state(two)->boards + BOARD_CELLS, BOARD_CELLS);
    assert_in_range(game->hints[0], 1, 3);
    assert_int_equal(game->over[0] + game->rewards[0], 0);
    tilejudge_batch_free(one);
    tilejudge_batch_free(two);
}

TEST(unfinished_games_are_logged_once_they_have_a_slide)
{
    struct tilejudge_batch *batch = tilejudge_batch_new("2048", 2, 1, TILEJUDGE_RECORD, NULL);
    tilejudge_batch_reset(batch, NULL);
    AUTO_FREE char *none = tilejudge_batch_take_log(batch, true, NULL);
    assert_string_equal(none, "");
    for (uint8_t action = 0; action < (uint8_t)DIRECTIONS; action++)
        tilejudge_batch_step(batch, (uint8_t[]){action, action}, NULL);
    tilejudge_batch_reset(batch, (uint8_t[]){0, 1});
    AUTO_FREE char *log = tilejudge_batch_take_log(batch, true, NULL);
    AUTO_JSON cJSON *report = validate(log, "{\"rules\": \"2048\", \"partial\": true, \"text\": true}");
    assert_int_equal(json_get(report, "games")->valueint, 2);
    assert_string_equal(json_text(report, "verdict"), "valid");
    assert_contains(json_text(report, "text"), "valid");
    tilejudge_batch_free(batch);
}

TEST(fields_say_where_a_steps_log_keeps_its_boards)
{
    AUTO_JSON cJSON *report = validate("{\"x\": [2,2,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,0], \"y\": \"left\"}\n"
                                       "{\"x\": [4,0,0,0, 0,0,0,0, 0,2,0,0, 0,0,0,0], \"y\": \"down\"}\n",
                                       "{\"fields\": {\"board\": \"x\", \"move\": \"y\"}}");
    assert_string_equal(json_text(report, "dialect"), "steps");
    assert_string_equal(json_text(report, "verdict"), "valid");
}

#define assert_refused(call, expected, part)                                                                 \
    do {                                                                                                     \
        struct tilejudge_error error = {0};                                                                  \
        assert_false(call);                                                                                  \
        assert_int_equal(error.code, TILEJUDGE_##expected);                                                  \
        assert_contains(error.message, part);                                                                \
    } while (0)

TEST(bad_input_is_named)
{
    assert_refused(tilejudge_batch_new("2049", 1, 0, 0, &error), BAD_ARGUMENT, "2048");
    assert_refused(tilejudge_batch_new("2048", 0, 0, 0, &error), BAD_ARGUMENT, "1 to 1048576");
    assert_refused(tilejudge_batch_new("2048", 1, 0, 4, &error), BAD_ARGUMENT, "flags");
    assert_refused(tilejudge_rules_describe("{\"base\": \"2048\", \"rows\": 9}", &error), BAD_ARGUMENT,
                   "rows");
    assert_refused(tilejudge_validate_memory("11", 2, "{\"partal\": 1}", &error), BAD_ARGUMENT, "partial");
    assert_refused(tilejudge_validate_memory(NULL, 0, NULL, &error), BAD_LOG, "empty");
    assert_refused(tilejudge_validate_fd(-1, NULL, &error), SYSTEM, "descriptor");

    struct tilejudge_batch *batch = tilejudge_batch_new("2048-2x3", 2, 0, 0, NULL);
    const uint8_t boards[12] = {[8] = 32};
    assert_refused(tilejudge_batch_step(batch, (uint8_t[]){0, 4}, &error), BAD_ARGUMENT, "actions[1] is 4");
    assert_refused(tilejudge_batch_afterstates(batch, boards, 2, NULL, NULL, NULL, &error), BAD_ARGUMENT,
                   "boards[1] has 32 in cell 2");
    assert_refused(tilejudge_batch_take_log(batch, false, &error), BAD_ARGUMENT, "TILEJUDGE_RECORD");
    tilejudge_batch_free(batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_set_plays_valid_games_that_a_seed_repeats),
        cmocka_unit_test(autoreset_starts_the_slots_next_game),
        cmocka_unit_test(unfinished_games_are_logged_once_they_have_a_slide),
        cmocka_unit_test(fields_say_where_a_steps_log_keeps_its_boards),
        cmocka_unit_test(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
