#include "tests/judge/agents/solver/solved.h"

#include <math.h>

static int solve_threes(void **state)
{
    struct solved *solved = malloc(sizeof *solved);
    if (solved)
        *solved = solved_from("\"threes-2x3\"");
    *state = solved;
    return solved ? 0 : -1;
}

static int free_threes(void **state)
{
    solved_free(*state);
    free(*state);
    return 0;
}

/* A student's solver: plain recursion on final scores, with one way to break ties. */
struct student {
    const struct rules *rules;
    const char *order;
    bool at_random; /* among tied slides, so that any of them may be played */
    struct layer seen;
    struct value {
        double worst, expected, best;
    } * values; /* by the index in `seen` */
};

static struct value student_solve(struct student *student, const struct position *position);

static struct value widen(struct value value, struct value other)
{
    return (struct value){fmin(value.worst, other.worst), value.expected, fmax(value.best, other.best)};
}

static struct value student_slide(struct student *student, const struct position *position)
{
    const double score = (double)position_score(student->rules, position);
    struct value best = {score, score, score};
    bool first = true;
    for (const char *letter = student->order; *letter; letter++) {
        const enum direction way = strchr(DIRECTION_LETTERS, *letter) - DIRECTION_LETTERS;
        struct position next = *position;
        struct board after = position->board;
        uint32_t reward;
        if (!board_slide(student->rules, &after, way, &reward))
            continue;
        position_slide(student->rules, &next, way, &after, reward);
        const struct value value = student_solve(student, &next);
        if (first || value.expected > best.expected + 1e-9)
            best = value;
        else if (student->at_random && value.expected > best.expected - 1e-9)
            best = widen(best, value);
        first = false;
    }
    return best;
}

static struct value student_place(struct student *student, const struct position *position)
{
    struct value sum = {INFINITY, 0, 0};
    int count = 0;
    for (int choice = 0; choice < SOLVER_CELLS * 9; choice++) {
        const int cell = choice / 9, tile = 1 + choice / 3 % 3, hint = 1 + choice % 3;
        if (!(position->landing >> cell & position_tile_choices(student->rules, position) >> tile & 1) ||
            !(position_hint_choices(student->rules, position, tile) >> hint & 1))
            continue;
        struct position next = *position;
        position_place(student->rules, &next, cell, tile, hint);
        const struct value value = student_solve(student, &next);
        sum = widen(sum, value);
        sum.expected += value.expected;
        count++;
    }
    sum.expected /= count;
    return sum;
}

static struct value student_solve(struct student *student, const struct position *position)
{
    const struct solver_state state = solver_state_of(student->rules, position);
    const struct node *known = layer_find(&student->seen, &state);
    if (known)
        return student->values[known - student->seen.nodes];
    const struct value value =
        position_tile_is_due(position) ? student_place(student, position) : student_slide(student, position);
    assert_non_null(layer_add(&student->seen, &state));
    return student->values[student->seen.count - 1] = value;
}

static void student_free(struct student *student)
{
    layer_free(&student->seen);
    free(student->values);
}

static struct student student_new(const struct solved *solved, const char *order, bool at_random)
{
    struct student student = {.rules = solved->rules, .order = order, .at_random = at_random};
    student.values = calloc(2 * solved->tree->nodes, sizeof *student.values);
    const struct position start = position_start(solved->rules);
    student_solve(&student, &start);
    assert_int_equal(student.seen.count, solved->tree->nodes);
    return student;
}

static enum answer_fault check_value(const struct solved *solved, const struct solver_state *state,
                                     struct value value)
{
    const struct question question = question_about(solved->rules, state);
    const struct answer answer = {.count = 3, .value = {value.worst, value.expected, value.best}};
    return answer_key_check(solved->tree, &question, &answer, BASIS_FINAL);
}

TEST(every_tie_break_is_accepted)
{
    const struct solved *solved = *state;
    AUTO(student_free) struct student forward = student_new(solved, "URDL", false);
    AUTO(student_free) struct student backward = student_new(solved, "LDRU", false);
    AUTO(student_free) struct student random = student_new(solved, "RULD", true);
    int states_that_differ = 0, afterstates_that_differ = 0;
    for (uint32_t i = 1; i < forward.seen.count; i++) {
        const struct solver_state *seen = &forward.seen.nodes[i - 1].state;
        const struct position position = solver_state_position(seen);
        const struct value values[] = {forward.values[i - 1], student_solve(&backward, &position),
                                       student_solve(&random, &position)};
        const struct node *node = tree_find(solved->tree, &position);
        const double score = (double)position_score(solved->rules, &position);
        assert_true(fabs(node->expected + score - values[0].expected) < 1e-9);
        assert_true(tree_spans(solved->tree, node)->worst + score == values[0].worst);
        assert_true(tree_spans(solved->tree, node)->best + score == values[0].best);
        const bool differ = values[0].worst != values[1].worst || values[0].best != values[1].best;
        *(seen->landing ? &afterstates_that_differ : &states_that_differ) += differ;
        for (size_t j = 0; j < COUNT_OF(values) && (differ || node->span_count > 1 || i % 16 == 0); j++)
            assert_int_equal(check_value(solved, seen, values[j]), ANSWER_FAULT_NONE);
    }
    assert_int_equal(states_that_differ, 100);
    assert_true(afterstates_that_differ > 0);
}

TEST(answers_are_told_apart_by_their_answer_fault)
{
    static const char two_ways[] = "a 0 0 3 3 6 12 +1";
    static const struct {
        const char *question, *answer;
        enum value_basis value_basis;
        enum answer_fault answer_fault;
    } cases[] = {
        {two_ways, "= 0 310.0660824 1050", BASIS_TO_GAIN, ANSWER_FAULT_NONE},
        {two_ways, "= 216 413.482905 1050", BASIS_TO_GAIN, ANSWER_FAULT_NONE},
        {two_ways, "= 42 352.0660824 1092", BASIS_FINAL, ANSWER_FAULT_NONE},
        {two_ways, "=0.0 3.10067e2\t+1050 ", BASIS_TO_GAIN, ANSWER_FAULT_NONE},
        {two_ways, "= 0 310.0672 1050", BASIS_TO_GAIN, ANSWER_FAULT_DIGITS},
        {two_ways, "= 216 310.0660824 1050", BASIS_TO_GAIN, ANSWER_FAULT_SPAN},
        {two_ways, "= 0 310.0660824 1051", BASIS_TO_GAIN, ANSWER_FAULT_SPAN},
        {two_ways, "= 42 352.0660824 1092", BASIS_TO_GAIN, ANSWER_FAULT_VALUE},
        {two_ways, "= -1", BASIS_TO_GAIN, ANSWER_FAULT_REACHABLE},
        {two_ways, "= 310.0660824", BASIS_TO_GAIN, ANSWER_FAULT_FORM},
        {two_ways, "= 0 nan 1050", BASIS_TO_GAIN, ANSWER_FAULT_FORM},
        {two_ways, "= 0 310.0660824 1050 0", BASIS_TO_GAIN, ANSWER_FAULT_FORM},
        {two_ways, "= 0-310 1050", BASIS_TO_GAIN, ANSWER_FAULT_FORM},
        {two_ways, "=", BASIS_TO_GAIN, ANSWER_FAULT_FORM},
        {"b 0 1 0 0 0 3 +1", "= -1", BASIS_FINAL, ANSWER_FAULT_NONE},
        {"b 0 1 0 0 0 3 +1", "= 0 0 0", BASIS_TO_GAIN, ANSWER_FAULT_UNREACHABLE},
        {"a 0 0 0 0 0 0 +1", "= -1", BASIS_TO_GAIN, ANSWER_FAULT_NONE},
        {"b 0 1 0 0 0 5 +3", "= -1", BASIS_TO_GAIN, ANSWER_FAULT_NONE},
        {"b 0 1 0 0 0 4294967298 +3", "= -1", BASIS_TO_GAIN, ANSWER_FAULT_NONE},
        {"b 0 1 0 0 0 2 +259", "= -1", BASIS_TO_GAIN, ANSWER_FAULT_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (solved_check(*state, cases[i].question, cases[i].answer, cases[i].value_basis) !=
            cases[i].answer_fault)
            fail_msg("%s %s", cases[i].question, cases[i].answer);
}

TEST(banners_are_no_answers)
{
    static const char *const banners[] = {"",
                                          "Threes-Demo: ./threes --solve=all",
                                          "==========",
                                          "= Solver =",
                                          "a solver by me",
                                          "best = 1092",
                                          "0 0 0",
                                          "b 0 1 0 0 0 2 +3"};
    const struct solved *solved = *state;
    struct answer answer;
    for (size_t i = 0; i < COUNT_OF(banners); i++)
        assert_false(answer_parse(solved->rules, banners[i], &answer));
}

TEST(generated_questions_mix_the_topics_and_start_in_the_opening)
{
    const struct solved *solved = *state;
    AUTO_FREE struct question *questions = questions_generate(solved->tree, 3, 1000);
    int asked[TOPICS][2] = {0};
    for (int i = 0; i < 1000; i++)
        asked[question_topic(solved->tree, &questions[i])][questions[i].after]++;
    const int mix[TOPICS][2] = {{460, 0}, {0, 460}, {20, 20}, {20, 20}};
    assert_memory_equal(asked, mix, sizeof mix);
    assert_true(answer_key_main(solved->tree, &questions[0])->expected > 450);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tie_break_is_accepted),
        cmocka_unit_test(answers_are_told_apart_by_their_answer_fault),
        cmocka_unit_test(banners_are_no_answers),
        cmocka_unit_test(generated_questions_mix_the_topics_and_start_in_the_opening),
    };
    return cmocka_run_group_tests(tests, solve_threes, free_threes);
}
