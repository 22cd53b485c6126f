#include "tests/support/unit.h"

#include "judge/referee/protocol.h"

struct scene {
    struct rules *rules;
    struct seat player;
    struct live_game game;
    struct strbuf text;
};

static void scene_free(struct scene *scene)
{
    free(scene->rules);
    live_game_free(&scene->game);
    strbuf_free(&scene->text);
}

static void begin_as(struct scene *scene, const struct rule_spec *spec)
{
    struct error error;
    *scene = (struct scene){.rules = rules_new(spec, &error), .player.name = "test"};
    assert_non_null(scene->rules);
    live_game_begin(&scene->game, scene->rules,
                    &(struct game_setup){&scene->player, NULL, 17, 1, .stream = 17});
}

static struct rule_spec builtin(const char *name)
{
    struct error error;
    return *rules_find_builtin(name, &error);
}

static void begin(struct scene *scene, const char *name)
{
    const struct rule_spec spec = builtin(name);
    begin_as(scene, &spec);
}

/* A 48 on the board, a 2 hinted, and a bag of 1, 1, 2, 3, 3. */
static void set_middle_game(struct scene *scene, uint32_t placed)
{
    struct position *position = &scene->game.position;
    *position =
        (struct position){.board = {{7, 3, 0, 0, 3, 1}}, .landing = 0xF000, .last_slide = UP, .hint = 2};
    for (const char *tile = "1122233"; *tile; tile++)
        supply_take(scene->rules, &position->supply, *tile - '0');
    position->supply.placed = placed;
}

static const char *question(struct scene *scene)
{
    strbuf_set_length(&scene->text, 0);
    protocol_write_question(&scene->text, &scene->game);
    return strbuf_text(&scene->text);
}

/* "legal", "malformed" or the explanation. */
static const char *ruling(struct scene *scene, const char *answer)
{
    if (!protocol_read_answer(line_of(answer), &scene->game))
        return "malformed";
    if (live_game_allows(&scene->game))
        return "legal";
    strbuf_set_length(&scene->text, 0);
    live_game_explain(&scene->text, &scene->game);
    return strbuf_text(&scene->text);
}

TEST(a_player_is_sent_every_tile_as_one_digit)
{
    AUTO(scene_free) struct scene scene;
    begin(&scene, "2584");
    scene.game.position = (struct position){.board = {{9, 0, 0, 0, 32, 0, 0, 0, 17, 0, 0, 0, 10}}};
    board_slide_all(scene.rules, &scene.game.position.board, &scene.game.slides);
    assert_string_equal(question(&scene), "17 9000W000H000A000 - R\n");
    assert_string_equal(ruling(&scene, "r"), "legal");
    assert_contains(ruling(&scene, "L"), "sliding left changes nothing");
    for (const char *const *bad = (const char *const[]){"X", "RR", "17 R", "1", "\xD2", NULL}; *bad; bad++)
        assert_string_equal(ruling(&scene, *bad), "malformed");
    assert_false(protocol_read_answer((struct line){"", 1}, &scene.game));
}

TEST(a_threes_adversary_sees_the_bag_and_the_bonus)
{
    AUTO(scene_free) struct scene scene;
    begin(&scene, "threes-duel");
    assert_string_equal(question(&scene), "17 0000000000000000 - 0123456789ABCDEF 123 111122223333\n");
    set_middle_game(&scene, 19);
    assert_string_equal(question(&scene), "17 7300310000000000 U CDEF 2 1133+\n");
    assert_string_equal(ruling(&scene, "E23"), "legal");
    assert_string_equal(ruling(&scene, "c2+"), "legal");
    assert_contains(ruling(&scene, "E22"), "the bag holds no 2");
    assert_contains(ruling(&scene, "E13"), "announced a 2");
    assert_contains(ruling(&scene, "023"), "already holds a 48");
    assert_contains(ruling(&scene, "823"), "bottom row");
    assert_contains(ruling(&scene, "EZ3"), "not a tile of this game");
    for (const char *const *bad = (const char *const[]){"E2", "E24", "E20", "G23", "E2-", "E233", NULL}; *bad;
         bad++)
        assert_string_equal(ruling(&scene, *bad), "malformed");

    set_middle_game(&scene, 18);
    assert_string_equal(question(&scene), "17 7300310000000000 U CDEF 2 1133\n");
    assert_contains(ruling(&scene, "E2+"), "at most 1 tile in 21");
    set_middle_game(&scene, 30);
    scene.game.position.hint = HINT_BONUS;
    scene.game.position.board.cell[0] = 9;
    assert_string_equal(question(&scene), "17 9300310000000000 U CDEF 456 11233\n");
    assert_contains(ruling(&scene, "E71"), "an eighth of the largest tile");
}

TEST(an_adversary_that_picks_only_the_cell_must_place_what_was_drawn)
{
    AUTO(scene_free) struct scene scene;
    begin(&scene, "2584-duel");
    scene.game.drawn.tile = 3;
    assert_string_equal(question(&scene), "17 0000000000000000 - 0123456789ABCDEF 3 -\n");
    assert_string_equal(ruling(&scene, "E3"), "legal");
    assert_contains(ruling(&scene, "E1"), "the judge drew a 3");
    assert_string_equal(ruling(&scene, "E31"), "malformed");
}

TEST(in_threes_too_the_judge_may_draw_the_tile_and_hint)
{
    struct rule_spec spec = builtin("threes-duel");
    spec.chooser = CHOOSER_ADVERSARY_CELL;
    AUTO(scene_free) struct scene scene;
    begin_as(&scene, &spec);
    set_middle_game(&scene, 19);
    scene.game.drawn = (struct placement){12, 2, 1};
    assert_string_equal(question(&scene), "17 7300310000000000 U CDEF 2 1\n");
    assert_string_equal(ruling(&scene, "F21"), "legal");
    assert_contains(ruling(&scene, "F23"), "not the one that the judge drew");
}

TEST(ready_is_one_or_two_words)
{
    struct protocol_options options = {true, true, true};
    assert_true(protocol_read_ready(line_of("Ready"), &options));
    assert_false(options.results);
    assert_true(protocol_read_ready(line_of("ready \tresults"), &options));
    assert_true(options.results);
    assert_false(options.scores || options.training);
    assert_true(protocol_read_ready(line_of("ready training"), &options));
    assert_true(options.results && options.scores && options.training);
    for (const char *const *bad =
             (const char *const[]){"read", "ready to go", "already", "ready results 1", NULL};
         *bad; bad++)
        assert_false(protocol_read_ready(line_of(*bad), &options));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_is_sent_every_tile_as_one_digit),
        cmocka_unit_test(a_threes_adversary_sees_the_bag_and_the_bonus),
        cmocka_unit_test(an_adversary_that_picks_only_the_cell_must_place_what_was_drawn),
        cmocka_unit_test(in_threes_too_the_judge_may_draw_the_tile_and_hint),
        cmocka_unit_test(ready_is_one_or_two_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
