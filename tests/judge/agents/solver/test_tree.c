#include "tests/judge/agents/solver/solved.h"

#include <math.h>

#include "validator/engine/environment.h"

TEST(the_trees_have_the_known_sizes)
{
    AUTO_SOLVED struct solved doubling = solved_from("\"2048-2x3\""), fibonacci = solved_from("\"2584-2x3\""),
                              threes = solved_from("\"threes-2x3\"");
    assert_int_equal(doubling.tree->states, 85844);
    assert_int_equal(doubling.tree->afterstates, 59038);
    assert_int_equal(fibonacci.tree->states, 815828);
    assert_int_equal(fibonacci.tree->afterstates, 525758);
    assert_int_equal(threes.tree->states, 225779);
}

TEST(a_board_on_its_side_is_the_same_game)
{
    AUTO_SOLVED struct solved wide = solved_from("\"2048-2x3\""),
                              tall = solved_from("{\"base\": \"2048-2x3\", \"rows\": 3, \"columns\": 2}");
    assert_int_equal(tall.tree->states, wide.tree->states);
    assert_true(fabs(tree_node(tall.tree, 0)->expected - tree_node(wide.tree, 0)->expected) < 1e-9);
}

static void slide_best(const struct solved *solved, struct position *position, const struct slides *slides)
{
    struct position best = *position;
    double best_value = -1;
    for (int way = 0; way < DIRECTIONS; way++) {
        if (!(slides->legal >> way & 1))
            continue;
        struct position next = *position;
        position_slide(solved->rules, &next, way, &slides->after[way], slides->reward[way]);
        const struct node *node = tree_find(solved->tree, &next);
        assert_non_null(node);
        const double value = (double)position_score(solved->rules, &next) + node->expected;
        if (value > best_value + TREE_TIE) {
            best = next;
            best_value = value;
        }
    }
    *position = best;
}

static double play_best(const struct solved *solved, int game)
{
    struct environment environment = environment_start(1, game);
    struct position position = position_start(solved->rules);
    for (struct slides slides;; slide_best(solved, &position, &slides)) {
        while (position_tile_is_due(&position)) {
            const struct placement tile = environment_draw(&environment, solved->rules, &position);
            position_place(solved->rules, &position, tile.cell, tile.tile, tile.hint);
        }
        board_slide_all(solved->rules, &position.board, &slides);
        if (!slides.legal)
            return (double)position_score(solved->rules, &position);
    }
}

/* The environment draws its tiles with none of the solver's arithmetic of chances. */
TEST(best_play_in_the_real_environment_scores_what_the_tree_expects)
{
    static const char *const rule_sets[] = {
        "{\"base\": \"2584-hard\", \"rows\": 2, \"columns\": 2, \"opening\": 4}",
        "{\"base\": \"2048-2x3\", \"scoring\": \"tile-sum\", \"lands\": \"opposite-edge\"}",
        "{\"base\": \"2048-2x3\", \"tiles\": {\"cycle\": [2, 2, 2, 8]}}",
        "{\"base\": \"threes\", \"rows\": 2, \"columns\": 2, \"opening\": 3}",
        "{\"base\": \"threes-2x3\", \"tiles\": {\"cycle\": [1, 1, 2, 2]}, \"bonus\": \"capped\"}",
    };
    const int games = 3000;
    for (size_t i = 0; i < COUNT_OF(rule_sets); i++) {
        AUTO_SOLVED struct solved solved = solved_from(rule_sets[i]);
        const struct node *root = tree_node(solved.tree, 0);
        double sum = 0, squares = 0;
        for (int game = 1; game <= games; game++) {
            const double score = play_best(&solved, game);
            sum += score - root->expected;
            squares += (score - root->expected) * (score - root->expected);
            if (tree_has_spans(solved.tree))
                assert_in_range(score, tree_spans(solved.tree, root)->worst,
                                tree_spans(solved.tree, root)->best);
        }
        if (fabs(sum) > 4 * sqrt(squares) + 1e-6)
            fail_msg("%s: expected %g, scored %g", rule_sets[i], root->expected,
                     root->expected + sum / games);
    }
}

TEST(the_chances_of_every_new_tile_add_up_to_one)
{
    AUTO_SOLVED struct solved solved = solved_from("{\"base\": \"threes-2x3\", \"tiles\": {\"bag\": {\"3\": "
                                                   "1}}, \"bonus\": \"capped\", \"opening\": 2}");
    size_t bonus_hints = 0;
    for (size_t i = 0; i < solved.tree->nodes; i++) {
        const struct solver_state *from = &tree_node(solved.tree, i)->state;
        struct step steps[STEP_LIMIT];
        double total = 0;
        for (int step = solver_state_steps(solved.rules, from, steps); step--;)
            total += steps[step].chance;
        assert_true(fabs(total - (from->landing != 0)) < 1e-12);
        bonus_hints += from->hint == HINT_BONUS;
    }
    assert_true(bonus_hints > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_trees_have_the_known_sizes),
        cmocka_unit_test(a_board_on_its_side_is_the_same_game),
        cmocka_unit_test(best_play_in_the_real_environment_scores_what_the_tree_expects),
        cmocka_unit_test(the_chances_of_every_new_tile_add_up_to_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
