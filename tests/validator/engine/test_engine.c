/* The engine, portable and with vectors, against the oracle and against figures known from elsewhere. */
#include <math.h>

#include "tests/support/oracle.h"
#include "tests/validator/fixtures.h"
#include "validator/engine/environment.h"

/* One board size of one game, in the forms that differ in what they compute. */
struct engines {
    struct rules *edge, *moved; /* where tiles land. `edge` slides with vectors where there are any. */
    long face[TILE_INDICES];
};

static struct engines engines_new(enum game game, int rows, int columns)
{
    struct rule_spec spec = {.game = game,
                             .rows = rows,
                             .columns = columns,
                             .opening = 1,
                             .amount[1] = 1,
                             .landing = LANDS_OPPOSITE_EDGE,
                             .scoring = SCORING_TILE_SUM};
    struct error error;
    struct engines engines = {.edge = rules_new(&spec, &error)};
    spec.landing = LANDS_MOVED_LINE;
    spec.scoring = game == GAME_THREES ? SCORING_THREES : SCORING_MERGE;
    engines.moved = rules_new(&spec, &error);
    engines.moved->vector = false;
    for (int tile = 0; tile <= game_top_tile(game); tile++)
        engines.face[tile] = oracle_face((enum oracle_game)game, tile);
    return engines;
}

static void engines_free(struct engines *engines)
{
    free(engines->edge);
    free(engines->moved);
}

static struct oracle to_oracle(const struct engines *engines, const struct board *board)
{
    const struct rule_spec *spec = &engines->edge->spec;
    struct oracle oracle = {(enum oracle_game)spec->game, spec->rows, spec->columns, {{0}}};
    for (int row = 0; row < spec->rows; row++)
        for (int column = 0; column < spec->columns; column++)
            oracle.face[row][column] = engines->face[board->cell[row * spec->columns + column]];
    return oracle;
}

static unsigned to_cells(const struct oracle *oracle, const bool grid[4][4])
{
    unsigned cells = 0;
    for (int row = 0; row < oracle->rows; row++)
        for (int column = 0; column < oracle->columns; column++)
            cells |= (unsigned)grid[row][column] << (row * oracle->columns + column);
    return cells;
}

static bool slide_agrees(const struct engines *engines, const struct board *board,
                         const struct slides *slides, enum direction direction)
{
    struct oracle oracle = to_oracle(engines, board);
    const bool threes = oracle.game == ORACLE_THREES;
    const long before = threes ? oracle_threes_score(&oracle) : 0;
    const struct oracle_slide slide = oracle_slide(&oracle, DIRECTION_LETTERS[direction]);
    const long score = threes ? oracle_threes_score(&oracle) : slide.merged;
    const struct board *after = &slides->after[direction];
    const struct oracle got = to_oracle(engines, after);
    return memcmp(got.face, oracle.face, sizeof got.face) == 0 &&
           (slides->legal >> direction & 1) == slide.legal && slides->reward[direction] == score - before &&
           (long)board_score(engines->moved, after, slides->reward[direction]) == score &&
           (long)board_score(engines->edge, after, 0) == oracle_tile_sum(&oracle) &&
           board_landing_cells(engines->edge, board, after, direction) == to_cells(&oracle, slide.edge) &&
           board_landing_cells(engines->moved, board, after, direction) == to_cells(&oracle, slide.moved);
}

/* The vector and portable slides must be equal in all directions, and the oracle's in that one. */
static void check_board(const struct engines *engines, const struct board *board, enum direction direction)
{
    struct slides vector, portable;
    board_slide_all(engines->edge, board, &vector);
    board_slide_all(engines->moved, board, &portable);
    if (memcmp(&vector, &portable, sizeof vector) == 0 && slide_agrees(engines, board, &portable, direction))
        return;
    char digits[BOARD_CELLS + 1] = "";
    for (int cell = 0; cell < engines->edge->cells; cell++)
        digits[cell] = BASE36_DIGITS[board->cell[cell]];
    fail_msg("%s, %d columns: %s slid %s", game_names[engines->edge->spec.game], engines->edge->spec.columns,
             digits, direction_name(direction));
}

/* Four lines to a board, and the boards turned to face each wall in turn. */
TEST(every_possible_line_slides_as_in_the_oracle)
{
    for (enum game game = GAME_2048; game <= GAME_THREES; game++) {
        const int tiles = game_top_tile(game) + 1;
        for (int length = 2, lines = tiles * tiles; length <= BOARD_SIDE; length++, lines *= tiles) {
            AUTO(engines_free) struct engines engines = engines_new(game, length, length);
            for (int line = 0, boards = 0; line < lines; boards++) {
                const enum direction direction = boards % DIRECTIONS;
                struct board board = {0};
                for (int slot = 0; slot < length; slot++, line++)
                    for (int step = 0, digits = line; step < length; step++, digits /= tiles)
                        board.cell[engines.edge->to_lines[direction][4 * slot + step]] = digits % tiles;
                check_board(&engines, &board, direction);
            }
        }
    }
}

TEST(two_million_random_boards_slide_as_in_the_oracle)
{
    struct random random = random_stream(1, RANDOM_OTHER, 0);
    for (enum game game = GAME_2048; game <= GAME_THREES; game++) {
        for (int size = 0; size < 9; size++) {
            AUTO(engines_free) struct engines engines = engines_new(game, 2 + size / 3, 2 + size % 3);
            for (int round = 0; round < 75000; round++) {
                /* Tiles close together, so that there is much to merge. */
                const uint32_t range = 1 + random_below(&random, 5), gaps = random_below(&random, 6);
                const uint32_t least = 1 + random_below(&random, game_top_tile(game) - range + 1);
                struct board board = {0};
                for (int cell = 0; cell < engines.edge->cells; cell++) {
                    const uint32_t word = random_word(&random);
                    board.cell[cell] = word % 8 < gaps ? 0 : least + word / 8 % range;
                }
                check_board(&engines, &board, round % DIRECTIONS);
            }
        }
    }
}

TEST(vectors_are_among_what_is_tested)
{
    if (!engine_can_use_vectors()) {
        print_message("there is no AVX2 here, so only the portable slides were tested\n");
        skip();
    }
    AUTO(engines_free) struct engines engines = engines_new(GAME_2048, 4, 4);
    assert_true(engines.edge->vector);
}

TEST(lines_slide_right_as_the_rules_give_them)
{
    static const struct {
        enum game game;
        uint64_t before[4], after[4];
        uint32_t reward;
    } cases[] = {
        {GAME_2048, {2, 2, 4, 8}, {0, 4, 4, 8}, 4},
        {GAME_2048, {2, 2, 2, 0}, {0, 0, 2, 4}, 4},
        {GAME_2048, {2, 2, 2, 2}, {0, 0, 4, 4}, 8},
        {GAME_2048, {32768, 32768, 65536, 65536}, {0, 0, 65536, 131072}, 196608},
        {GAME_2048, {131072, 131072, 0, 0}, {0, 0, 131072, 131072}, 0},
        {GAME_2584, {1, 1, 2, 2}, {0, 1, 3, 2}, 3},
        {GAME_2584, {1346269, 2178309, 1, 1}, {0, 0, 3524578, 2}, 3524580},
        {GAME_2584, {2178309, 3524578, 0, 0}, {0, 0, 2178309, 3524578}, 0},
        {GAME_THREES, {1, 2, 1, 2}, {0, 1, 2, 3}, 3},
        {GAME_THREES, {3, 3, 0, 6}, {0, 3, 3, 6}, 0},
        {GAME_THREES, {1, 1, 2, 2}, {0, 1, 3, 2}, 3},
        {GAME_THREES, {3072, 3072, 6144, 6144}, {0, 6144, 6144, 6144}, 177147},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO(engines_free) struct engines engines = engines_new(cases[i].game, 4, 4);
        struct board board = {0};
        for (int cell = 0; cell < 4; cell++)
            board.cell[cell] = game_tile_of_face(cases[i].game, cases[i].before[cell]);
        struct slides slides;
        board_slide_all(engines.edge, &board, &slides);
        for (int cell = 0; cell < 4; cell++)
            assert_int_equal(game_face(cases[i].game, slides.after[RIGHT].cell[cell]), cases[i].after[cell]);
        assert_int_equal(slides.reward[RIGHT], cases[i].reward);
    }
}

/* A set of 2x3 positions: four bits a cell, then what else tells them apart. */
struct reach {
    const struct rules *rules;
    uint8_t *seen;
    long states, afterstates;
};

static bool is_new(struct reach *reach, const struct board *board, size_t extra)
{
    for (int cell = 0; cell < reach->rules->cells; cell++)
        extra = extra << 4 | board->cell[cell];
    const bool seen = reach->seen[extra / 8] >> extra % 8 & 1;
    reach->seen[extra / 8] |= 1 << extra % 8;
    return !seen;
}

static void visit(struct reach *reach, const struct position *position)
{
    const struct rules *rules = reach->rules;
    for (unsigned cells = position->landing; cells; cells &= cells - 1) {
        for (uint64_t tiles = position_tile_choices(rules, position); tiles; tiles &= tiles - 1) {
            struct position next = *position;
            position_place(rules, &next, __builtin_ctz(cells), __builtin_ctzll(tiles), 0);
            visit(reach, &next);
        }
    }
    if (position_tile_is_due(position) || !is_new(reach, &position->board, 0))
        return;
    reach->states++;
    struct slides slides;
    board_slide_all(rules, &position->board, &slides);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        if (!(slides.legal >> direction & 1) || !is_new(reach, &slides.after[direction], 1))
            continue;
        reach->afterstates++;
        struct position next = *position;
        position_slide(rules, &next, direction, &slides.after[direction], slides.reward[direction]);
        visit(reach, &next);
    }
}

/* The counts are those of the course's 2x3 solvers. */
TEST(the_2x3_games_reach_the_known_numbers_of_boards)
{
    static const struct {
        const char *rules;
        long states, afterstates;
    } cases[] = {{"'2048-2x3'", 85844, 59038}, {"'2584-2x3'", 815828, 525758}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_FREE struct rules *rules = make_rules(cases[i].rules);
        AUTO_FREE uint8_t *seen = calloc(1 << 22, 1);
        struct reach reach = {.rules = rules, .seen = seen};
        const struct position start = position_start(rules);
        visit(&reach, &start);
        assert_int_equal(reach.states, cases[i].states);
        assert_int_equal(reach.afterstates, cases[i].afterstates);
    }
}

/* Makes one move of a random game. False once it is over. */
static bool step(const struct rules *rules, struct environment *environment, struct random *player,
                 struct position *position)
{
    if (position_tile_is_due(position)) {
        const struct placement placement = environment_draw(environment, rules, position);
        assert_true(position->landing >> placement.cell & 1);
        assert_true(position_tile_choices(rules, position) >> placement.tile & 1);
        position_place(rules, position, placement.cell, placement.tile, placement.hint);
        return true;
    }
    struct slides slides;
    board_slide_all(rules, &position->board, &slides);
    if (!slides.legal)
        return false;
    const int direction = cells_select(slides.legal, random_below(player, cells_count(slides.legal)));
    position_slide(rules, position, direction, &slides.after[direction], slides.reward[direction]);
    return true;
}

static void assert_share(long hits, long draws, double chance, double slack)
{
    assert_float_equal((double)hits / draws, chance, slack + 4.5 * sqrt(chance * (1 - chance) / draws));
}

/* Caribou Contests: the sum of the tiles is ever 2n with chance (10 + (-1/10)^n) / 11. */
TEST(the_tile_sum_of_2048_passes_through_each_value_as_often_as_it_should)
{
    enum {
        GAMES = 50000,
        SUMS = 8
    };
    AUTO_FREE struct rules *rules = make_rules("{'game': '2048', 'rows': 3, 'scoring': 'tile-sum'}");
    struct random player = random_stream(2, RANDOM_PLAYER, 0);
    long hits[SUMS + 2] = {0};
    for (int game = 1; game <= GAMES; game++) {
        struct environment environment = environment_start(2, game);
        struct position position = position_start(rules);
        for (uint64_t half = 0; half < SUMS;) {
            const bool placing = position_tile_is_due(&position);
            assert_true(step(rules, &environment, &player, &position));
            assert_int_equal(position_score(rules, &position) / 2 != half, placing);
            half = position_score(rules, &position) / 2;
            hits[half] += placing;
        }
    }
    for (int n = 1; n <= SUMS; n++)
        assert_share(hits[n], GAMES, (10 + pow(-0.1, n)) / 11, 0);
}

/* The course gives these to the nearest percent, from 1000 games. */
TEST(random_threes_ends_on_the_tiles_that_the_course_found)
{
    enum {
        GAMES = 10000
    };
    AUTO_FREE struct rules *rules = make_rules("'threes-basic'");
    struct random player = random_stream(3, RANDOM_PLAYER, 0);
    long ended_on[TILE_INDICES] = {0};
    for (int game = 1; game <= GAMES; game++) {
        struct environment environment = environment_start(3, game);
        struct position position = position_start(rules);
        while (step(rules, &environment, &player, &position))
            continue;
        ended_on[board_max_tile(&position.board)]++;
    }
    static const double shares[] = {0.14, 0.45, 0.35, 0.05};
    for (int i = 0; i < 4; i++)
        assert_share(ended_on[5 + i], GAMES, shares[i], 0.02);
}

TEST(bonus_tiles_wait_for_a_48_and_for_the_cap)
{
    AUTO_FREE struct rules *capped = make_rules("'threes-hard'"), *uncapped = make_rules("'threes'");
    const uint64_t ordinary = 0xE;
    struct position position = {.board = {{6}}, .supply.placed = 20, .landing = 2};
    assert_int_equal(position_tile_choices(capped, &position), ordinary);
    position.board.cell[0] = 7;
    assert_int_equal(position_tile_choices(capped, &position), ordinary | 1 << 4);
    position.board.cell[0] = 10;
    assert_int_equal(position_tile_choices(capped, &position), ordinary | 15 << 4);
    position.supply = (struct supply){.placed = 40, .bonuses = 1};
    assert_int_equal(position_tile_choices(capped, &position), ordinary);
    assert_int_equal(position_tile_choices(uncapped, &position), ordinary | 15 << 4);
    position.supply.placed = 41;
    position.hint = HINT_BONUS;
    assert_int_equal(position_tile_choices(capped, &position), 15 << 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_possible_line_slides_as_in_the_oracle),
        cmocka_unit_test(two_million_random_boards_slide_as_in_the_oracle),
        cmocka_unit_test(vectors_are_among_what_is_tested),
        cmocka_unit_test(lines_slide_right_as_the_rules_give_them),
        cmocka_unit_test(the_2x3_games_reach_the_known_numbers_of_boards),
        cmocka_unit_test(the_tile_sum_of_2048_passes_through_each_value_as_often_as_it_should),
        cmocka_unit_test(random_threes_ends_on_the_tiles_that_the_course_found),
        cmocka_unit_test(bonus_tiles_wait_for_a_48_and_for_the_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
