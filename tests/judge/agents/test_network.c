/* Networks, their training and their files. */
#include <math.h>

#include "judge/agents/weights_file.h"
#include "tests/judge/agents/fixtures.h"
#include "validator/support/file.h"

static void train_to(struct trainer *trainer, const struct rules *rules, uint64_t games)
{
    struct error error;
    struct summary round;
    while (trainer->games < games)
        MUST(trainer_play_round(trainer, rules, games, 1, &round, &error));
}

static float value_of(const struct network *network, const struct board *board, int hint)
{
    float value;
    network_evaluate(network, &(struct afterstate){board, hint}, 1, &value);
    return value;
}

TEST(vectors_select_the_same_weights_as_plain_code)
{
    const struct {
        const char *rules;
        struct layout_request layout;
    } cases[] = {
        {"2048", {"axes-rects", .stages = "512,4096"}},
        {"2584", {.patterns = "axes-rects"}},
        {"2584", {.patterns = "lines"}},
        {"threes", {"axes-rects", .hinted = true}},
        {"threes", {.patterns = "0,0123456"}},
        {"2048", {"01234567,9ab", SYMMETRY_OFF, .fold = 7}},
        {"2584-2x3", {.patterns = "axes-rects"}},
    };
    struct random random = random_stream(1, RANDOM_OTHER, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_FREE struct rules *rules = builtin_rules(cases[i].rules);
        if (!rules->vector) {
            print_message("skipped: AVX2 is missing or turned off\n");
            skip();
        }
        AUTO(trainer_free) struct trainer trainer = trainer_of(rules, cases[i].layout, METHOD_USUAL);
        struct network *network = trainer.network;
        network->open_stages = layout_stages(&network->layout);
        for (int trial = 0; trial < 2000; trial++) {
            struct board board = {0};
            for (int cell = 0; cell < rules->cells; cell++)
                board.cell[cell] = random_below(&random, 2 + trial % game_top_tile(rules->spec.game));
            struct selection selections[2];
            for (int vector = 0; vector < 2; vector++) {
                network->vector = vector;
                network_select(network, (struct afterstate){&board, 1 + trial % HINT_KINDS},
                               &selections[vector]);
            }
            for (uint32_t feature = 0; feature < network->layout.features; feature++) {
                assert_int_equal(selections[0].index[feature], selections[1].index[feature]);
                assert_in_range(selections[0].index[feature], 0, network->size - 1);
            }
        }
    }
}

TEST(contents_share_a_weight_only_by_folding)
{
    AUTO_FREE struct rules *rules = builtin_rules("2584");
    AUTO(trainer_free)
    struct trainer trainer =
        trainer_of(rules, (struct layout_request){"012", SYMMETRY_OFF, .fold = 21}, METHOD_USUAL);
    const struct layout *layout = &trainer.network->layout;
    for (int content = 0; content < 22 * 22 * 22; content++) {
        const struct board board = {{content % 22, content / 22 % 22, content / (22 * 22)}};
        assert_true(trainer.network->weights[layout_index(layout, layout->feature, &board)]++ == 0);
    }
    assert_int_equal(layout_index(layout, layout->feature, &(struct board){{32, 1, 22}}),
                     layout_index(layout, layout->feature, &(struct board){{21, 1, 21}}));
}

TEST(six_tuples_for_2584_fit_a_gigabyte)
{
    AUTO_FREE struct rules *rules = builtin_rules("2584");
    AUTO(trainer_free)
    struct trainer trainer =
        trainer_of(rules, (struct layout_request){.patterns = "axes-rects"}, METHOD_USUAL);
    assert_int_equal(trainer.network->layout.features, 32);
    assert_int_equal(rules_face(rules, trainer.network->layout.fold), 6765);
    assert_int_equal(trainer.network->size * sizeof(float), 1024000000);
}

TEST(a_symmetric_network_values_all_reflections_alike)
{
    AUTO_FREE struct rules *rules = builtin_rules("2048");
    AUTO(trainer_free)
    struct trainer trainer = trainer_of(rules, (struct layout_request){.patterns = "0124,569"}, METHOD_USUAL);
    train_to(&trainer, rules, 50);
    struct board board = sample_position(rules, 1).board;
    const float value = value_of(trainer.network, &board, 0);
    assert_true(value > 1);
    for (int step = 0; step < 8; step++) {
        const struct board before = board;
        for (int cell = 0; cell < BOARD_CELLS; cell++)
            board.cell[cell] = before.cell[step % 2 ? cell ^ 3 : cell % 4 * 4 + cell / 4];
        assert_float_equal(value_of(trainer.network, &board, 0), value, value * 1e-5);
    }
}

/* The textbook's learner, for one game. */
struct textbook {
    struct trainer trainer;
    struct board board[4096];
    double reward[4096], value[4096];
    size_t length;
};

static double n_step_return(const struct textbook *book, size_t at, size_t steps)
{
    double sum = 0;
    for (size_t i = at + 1; i <= at + steps && i < book->length; i++)
        sum += book->reward[i];
    return sum + (at + steps < book->length ? book->value[at + steps] : 0);
}

static void textbook_learn(struct textbook *book, size_t at)
{
    const struct method *method = &book->trainer.method;
    struct network *network = book->trainer.network;
    double target = 0;
    for (uint32_t n = 1; n <= method->steps; n++)
        target += (n < method->steps ? 1 - method->lambda : 1) * pow(method->lambda, n - 1) *
                  n_step_return(book, at, n);
    const double miss = target - value_of(network, &book->board[at], 0);
    for (uint32_t i = 0; i < network->layout.features; i++) {
        const size_t index = layout_index(&network->layout, &network->layout.feature[i], &book->board[at]);
        float *sums = &book->trainer.errors[2 * index];
        const double share = method->coherence && sums[1] > 0 ? fabsf(sums[0]) / sums[1] : 1;
        network->weights[index] += share * method->rate * miss / network->layout.features;
        sums[0] += miss;
        sums[1] += fabs(miss);
    }
    book->value[at] = value_of(network, &book->board[at], 0);
}

static void textbook_play(struct textbook *book, const struct rules *rules, uint64_t game)
{
    const struct method *method = &book->trainer.method;
    struct environment environment = environment_start(method->seed, game);
    struct position position = position_start(rules);
    struct slides slides;
    size_t learned = book->length = 0;
    for (;;) {
        place_drawn(rules, &environment, &position);
        board_slide_all(rules, &position.board, &slides);
        if (!slides.legal)
            break;
        int best = -1;
        float worth[DIRECTIONS];
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            worth[direction] =
                value_of(book->trainer.network, &slides.after[direction], 0) + slides.reward[direction];
            if (slides.legal >> direction & 1 && (best < 0 || worth[direction] > worth[best]))
                best = direction;
        }
        assert_in_range(book->length, 0, COUNT_OF(book->board) - 1);
        book->board[book->length] = slides.after[best];
        book->reward[book->length] = slides.reward[best];
        book->value[book->length++] = value_of(book->trainer.network, &slides.after[best], 0);
        position_slide(rules, &position, best, &slides.after[best], slides.reward[best]);
        if (method->forward && book->length > method->steps)
            textbook_learn(book, learned++);
    }
    for (size_t at = learned; at < book->length; at++)
        textbook_learn(book, method->forward ? at : book->length - 1 - at);
}

TEST(each_method_learns_what_its_formula_says)
{
    struct error error;
    AUTO_FREE struct rules *rules = builtin_rules("2048");
    const struct layout_request layout = {"012,45,9AE", .symmetry = SYMMETRY_OFF};
    for (int variant = 0; variant < 12; variant++) {
        const struct method method = {
            7, 0.1F, variant % 3 == 2 ? 0.5F : 1, variant % 3 ? 4 : 1, variant / 3 % 2, variant / 6};
        AUTO(trainer_free) struct trainer trainer = trainer_of(rules, layout, method);
        AUTO_FREE struct textbook *book = calloc(1, sizeof *book);
        assert_non_null(book);
        book->trainer = trainer_of(rules, layout, method);
        MUST(trainer_reserve_errors(&book->trainer, &error));
        for (uint64_t game = 1; game <= 4; game++) {
            train_to(&trainer, rules, game);
            textbook_play(book, rules, game);
            for (size_t i = 0; i < trainer.network->size; i++)
                assert_float_equal(trainer.network->weights[i], book->trainer.network->weights[i], 1e-2);
            memcpy(book->trainer.network->weights, trainer.network->weights,
                   trainer.network->size * sizeof(float));
        }
        assert_true(value_of(trainer.network, &book->board[0], 0) > 0);
        trainer_free(&book->trainer);
    }
}

TEST(a_stage_opens_as_a_copy_once_games_reach_it)
{
    AUTO_FREE struct rules *rules = builtin_rules("threes-basic");
    AUTO(trainer_free)
    struct trainer trainer =
        trainer_of(rules, (struct layout_request){"lines", .stages = "48,1536"}, METHOD_USUAL);
    const struct network *network = trainer.network;
    const size_t size = layout_stage_size(&network->layout);
    train_to(&trainer, rules, TRAINING_ROUND);
    assert_int_equal(network->open_stages, 2);
    assert_memory_equal(network->weights, network->weights + size, size * sizeof(float));
    train_to(&trainer, rules, 2 * TRAINING_ROUND);
    assert_int_equal(network->open_stages, 2);
    assert_memory_not_equal(network->weights, network->weights + size, size * sizeof(float));
}

static bool resumes(const char *path, const struct rules *rules, const char *bytes, size_t length)
{
    struct error error;
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    fclose(file);
    AUTO(trainer_free) struct trainer trainer = {0};
    if (weights_file_resume(path, rules, &trainer, &error))
        return true;
    assert_contains(error.message, path);
    return false;
}

TEST(a_file_that_is_cut_or_changed_anywhere_is_refused)
{
    struct error error;
    AUTO_FREE struct rules *rules = builtin_rules("2048-2x3");
    AUTO(trainer_free)
    struct trainer trainer = trainer_of(rules, (struct layout_request){.patterns = "0,1"}, METHOD_USUAL);
    trainer.method.coherence = true;
    train_to(&trainer, rules, 5);
    AUTO(folder_remove) const struct folder folder = folder_new();
    const struct folder file = path_in(&folder, "w.bin");
    AUTO_STRBUF struct strbuf bytes = {0};
    MUST(weights_file_save(file.path, &trainer, &error) && file_read(file.path, 1 << 20, &bytes, &error));
    assert_true(resumes(file.path, rules, bytes.data, bytes.length));
    for (size_t at = 0; at < bytes.length; at++) {
        assert_false(resumes(file.path, rules, bytes.data, at));
        bytes.data[at] ^= 1 << at % 7;
        assert_false(resumes(file.path, rules, bytes.data, bytes.length));
        bytes.data[at] ^= 1 << at % 7;
    }

    assert_true(resumes(file.path, rules, bytes.data, bytes.length));
    trainer.network->weights[3] = INFINITY;
    assert_false(weights_file_save(file.path, &trainer, &error));
    assert_contains(error.message, "diverged");
    AUTO(network_free) struct network *kept = weights_file_load(file.path, rules, &error);
    assert_non_null(kept);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_select_the_same_weights_as_plain_code),
        cmocka_unit_test(contents_share_a_weight_only_by_folding),
        cmocka_unit_test(six_tuples_for_2584_fit_a_gigabyte),
        cmocka_unit_test(a_symmetric_network_values_all_reflections_alike),
        cmocka_unit_test(each_method_learns_what_its_formula_says),
        cmocka_unit_test(a_stage_opens_as_a_copy_once_games_reach_it),
        cmocka_unit_test(a_file_that_is_cut_or_changed_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
