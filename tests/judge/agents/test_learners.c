/* TD on states, Q-learning and Monte Carlo tree search. */
#include <math.h>

#include "judge/agents/state_values.h"
#include "judge/agents/trainer.h"
#include "tests/judge/agents/fixtures.h"

static struct summary train_to(struct trainer *trainer, const struct rules *rules, uint64_t games)
{
    struct error error;
    struct summary round = {0};
    while (trainer->games < games)
        MUST(trainer_play_round(trainer, rules, games, 1, &round, &error));
    return round;
}

static float q_value(const struct network *network, const struct board *board, enum direction slide)
{
    struct selection selection;
    state_select(network, board, 0, slide, &selection);
    return network_sum(network, &selection);
}

TEST(a_slide_keeps_its_q_value_when_it_turns_with_the_board)
{
    static const enum direction mirrored_slide[] = {UP, LEFT, DOWN, RIGHT};
    AUTO_FREE struct rules *rules = builtin_rules("2048");
    AUTO(trainer_free)
    struct trainer trainer =
        trainer_of(rules, (struct layout_request){"0123,0145", .learner = LEARNER_Q}, METHOD_USUAL);
    train_to(&trainer, rules, 100);
    int different = 0;
    for (uint64_t number = 1; number <= 50; number++) {
        const struct board board = sample_position(rules, number).board;
        struct board turned, mirrored;
        for (int cell = 0; cell < BOARD_CELLS; cell++) {
            turned.cell[cell % 4 * 4 + 3 - cell / 4] = board.cell[cell];
            mirrored.cell[cell ^ 3] = board.cell[cell];
        }
        for (int slide = 0; slide < DIRECTIONS; slide++) {
            const float value = q_value(trainer.network, &board, slide);
            assert_true(fabsf(value - q_value(trainer.network, &turned, (slide + 1) % DIRECTIONS)) < 0.01F);
            assert_true(fabsf(value - q_value(trainer.network, &mirrored, mirrored_slide[slide])) < 0.01F);
            different += fabsf(value - q_value(trainer.network, &board, UP)) > 1;
        }
    }
    assert_true(different > 50);
}

/* With one weight for each board, a first state's value must approach the mean score of the games from it. */
TEST(the_value_of_a_first_state_is_the_mean_score)
{
    struct error error;
    struct rule_spec spec = *rules_find_builtin("2048", &error);
    spec.rows = spec.columns = 2;
    AUTO_FREE struct rules *rules = rules_new(&spec, &error);
    for (int variant = 0; variant < 4; variant++) {
        const enum learner learner = variant & 1 ? LEARNER_Q : LEARNER_STATE;
        struct method method = METHOD_USUAL;
        method.forward = variant / 2;
        AUTO(trainer_free)
        struct trainer trainer =
            trainer_of(rules, (struct layout_request){"0123", .learner = learner}, method);
        const struct summary last = train_to(&trainer, rules, 10000);
        double sum = 0;
        for (uint64_t game = 1; game <= 200; game++) {
            struct environment environment = environment_start(2, game);
            struct position position = position_start(rules);
            struct slides slides;
            while (position_tile_is_due(&position))
                place_drawn(rules, &environment, &position);
            board_slide_all(rules, &position.board, &slides);
            float value;
            learner_choose(trainer.network, rules, &(struct decision){&position, &slides, NULL, NO_SLIDE}, 1,
                           &value);
            sum += value;
        }
        assert_true(fabs(sum / 200 / summary_mean_score(&last) - 1) < 0.06);
    }
}

TEST(a_remote_user_gets_no_more_than_the_default_simulations)
{
    struct error error;
    MUST(agent_check_untrusted("mcts:simulations=200,exploration=0.5", &error));
    assert_false(agent_check_untrusted("mcts:simulations=201", &error));
    assert_contains(error.message, "at most 200");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slide_keeps_its_q_value_when_it_turns_with_the_board),
        cmocka_unit_test(the_value_of_a_first_state_is_the_mean_score),
        cmocka_unit_test(a_remote_user_gets_no_more_than_the_default_simulations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
