#include <stdlib.h>

#include "judge/pages/viewer.h"
#include "tests/support/unit.h"

enum {
    LONG_TURNS = 100000,
    BEAM = 6,
};

/* A placement and the slide after it. */
struct step {
    struct board board;
    double value;
    uint8_t cell, slide, parent;
};

/* Highest when the tiles fall along a snake from one corner. */
static double tidiness(const double *faces, const struct board *board)
{
    double value = 0;
    for (int i = 0; i < BOARD_CELLS; i++)
        value = value / 2 + faces[board->cell[i & 4 ? i ^ 3 : i]];
    return value;
}

static void offer(struct step *beam, struct step step)
{
    struct step *worst = beam;
    for (int i = 0; i < BEAM; i++) {
        if (board_equal(&beam[i].board, &step.board))
            return;
        worst = beam[i].value < worst->value ? &beam[i] : worst;
    }
    if (step.value > worst->value)
        *worst = step;
}

static void extend(const struct rules *rules, const double *faces, const struct step *from, struct step *to)
{
    for (int parent = 0; parent < BEAM && from[parent].value > 0; parent++) {
        for (unsigned cells = board_empty_cells(rules, &from[parent].board); cells; cells &= cells - 1) {
            struct board board = from[parent].board;
            const int cell = cells_select(cells, 0);
            board.cell[cell] = 1;
            struct slides slides;
            board_slide_all(rules, &board, &slides);
            for (int way = 0; way < DIRECTIONS; way++)
                if (slides.legal >> way & 1)
                    offer(to, (struct step){slides.after[way], tidiness(faces, &slides.after[way]), cell, way,
                                            parent});
        }
    }
}

/* Plays both sides of 2584 by a beam search, since no built-in agent lasts this long. */
static void write_long_game(FILE *file, const struct rules *rules)
{
    double faces[TILE_INDICES] = {0};
    for (int tile = 1; tile <= game_top_tile(GAME_2584); tile++)
        faces[tile] = (double)rules_face(rules, tile);
    AUTO_FREE struct step(*steps)[BEAM] = calloc(LONG_TURNS + 1, sizeof *steps);
    assert_non_null(steps);
    steps[0][0] = (struct step){.board.cell = {1}, .value = 1};
    for (int turn = 1; turn <= LONG_TURNS; turn++) {
        extend(rules, faces, steps[turn - 1], steps[turn]);
        if (steps[turn][0].value == 0)
            fail_msg("the game ended at turn %d", turn);
    }
    for (int turn = LONG_TURNS; turn > 1; turn--)
        steps[turn - 1][0] = steps[turn - 1][steps[turn][0].parent];
    fputs("01", file);
    for (int turn = 1; turn <= LONG_TURNS; turn++)
        fprintf(file, "%X1#%c", steps[turn][0].cell, DIRECTION_LETTERS[steps[turn][0].slide]);
    fputs("\n", file);
}

static void show(FILE *file, const struct view_request *request, struct log_view *view)
{
    struct error error;
    assert_int_equal(fflush(file), 0);
    assert_int_equal(lseek(fileno(file), 0, SEEK_SET), 0);
    if (!log_view_read(fileno(file), request, view, &error))
        fail_msg("%s", error.message);
}

TEST(a_long_game_is_cut_to_the_moves_around_the_one_asked_for)
{
    struct error error;
    AUTO_FREE struct rules *rules = rules_new(rules_find_builtin("2584-duel", &error), &error);
    AUTO_FCLOSE FILE *file = tmpfile();
    write_long_game(file, rules);
    const uint32_t cases[][2] = {{0, 0}, {100000, 75000}, {200001, 150001}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO(log_view_free) struct log_view view = {0};
        show(file,
             &(struct view_request){
                 .validate = {.rules = rules, .no_audit = true}, .move_given = true, .move = cases[i][0]},
             &view);
        assert_int_equal(view.validation.verdict, LOG_VALID);
        assert_int_equal(view.opening->length, 2 * LONG_TURNS + 1);
        assert_int_equal(view.opening->first, cases[i][1]);
        assert_int_equal(view.opening->last, cases[i][1] + VIEW_KEY_MOVES);
        AUTO_STRBUF struct strbuf page = {0};
        viewer_write_page(&page, &view, "long");
        assert_in_range(page.length, VIEW_KEY_MOVES, 1 << 20);
    }
}

TEST(the_best_and_worst_are_found_behind_more_faults_than_are_listed)
{
    AUTO_FCLOSE FILE *file = tmpfile();
    for (int game = 1; game <= 3 * FAULT_LIMIT; game++)
        fputs(game == 250 ? "0212#L\n" : game == 270 ? "0111\n" : game % 2 ? "0101\n" : "0111#L\n", file);
    AUTO(log_view_free) struct log_view view = {0};
    show(file, &(struct view_request){.games = 1}, &view);
    assert_int_equal(view.replay_count, VIEW_FAULTS + 2);
    assert_int_equal(view.replays[VIEW_FAULTS].number, 250);
    assert_string_equal(view.replays[VIEW_FAULTS].note, "best");
    assert_int_equal(view.replays[VIEW_FAULTS + 1].number, 270);
    assert_string_equal(view.replays[VIEW_FAULTS + 1].note, "worst");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_game_is_cut_to_the_moves_around_the_one_asked_for),
        cmocka_unit_test(the_best_and_worst_are_found_behind_more_faults_than_are_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
