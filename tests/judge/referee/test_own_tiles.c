#include "tests/support/unit.h"

#include "judge/referee/own_tiles.h"
#include "validator/engine/environment.h"

enum {
    NOT_CAUGHT = -1
};

static bool ends_game(const struct rules *rules, struct board board, int cell, int tile)
{
    struct slides slides;
    board.cell[cell] = tile;
    board_slide_all(rules, &board, &slides);
    return !slides.legal;
}

/* Against a random player. A killer draws fairly, unless the other tile ends the game. */
static int game_caught_in(const char *name, uint64_t seed, int games, bool killer, struct strbuf *finding)
{
    struct error error;
    AUTO_FREE struct rules *rules = rules_new(rules_find_builtin(name, &error), &error);
    AUTO(own_tiles_free) struct own_tiles own = {0};
    for (int game = 1; game <= games; game++) {
        struct environment environment = environment_start(seed, game);
        struct random random = random_stream(seed, RANDOM_PLAYER, game);
        struct position position = position_start(rules);
        for (struct slides slides = {.legal = 1}; slides.legal;) {
            if (!position_tile_is_due(&position)) {
                board_slide_all(rules, &position.board, &slides);
                const unsigned way = random_below(&random, DIRECTIONS);
                if (slides.legal >> way & 1)
                    position_slide(rules, &position, way, &slides.after[way], slides.reward[way]);
                continue;
            }
            struct placement drawn = environment_draw(&environment, rules, &position);
            const int other = rules->kind_tile[drawn.tile == rules->kind_tile[0]];
            if (killer && !ends_game(rules, position.board, drawn.cell, drawn.tile) &&
                ends_game(rules, position.board, drawn.cell, other))
                drawn.tile = other;
            if (!own_tiles_add(&own, rules, &position, drawn.tile, finding))
                return game;
            position_place(rules, &position, drawn.cell, drawn.tile, 0);
        }
    }
    return NOT_CAUGHT;
}

TEST(fair_draws_pass)
{
    AUTO_STRBUF struct strbuf finding = {0};
    for (uint64_t seed = 1; seed <= 100; seed++)
        assert_int_equal(game_caught_in(seed % 2 ? "2048-duel" : "2584-duel", seed, 50, false, &finding),
                         NOT_CAUGHT);
}

TEST(picking_only_the_last_tile_of_each_game_is_caught)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        AUTO_STRBUF struct strbuf finding = {0};
        assert_in_range(game_caught_in("2048-duel", seed, 100, true, &finding), 1, 100);
        assert_contains(finding.data, "where it would end the game");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fair_draws_pass),
        cmocka_unit_test(picking_only_the_last_tile_of_each_game_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
