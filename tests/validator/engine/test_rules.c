#include "tests/validator/fixtures.h"

static void assert_reads_back(const struct rules *rules)
{
    struct error error;
    AUTO_JSON cJSON *json = rules_to_json(rules);
    AUTO_FREE struct rules *again = rules_from_json(json, &error);
    assert_non_null(again);
    assert_memory_equal(&again->spec, &rules->spec, sizeof rules->spec);
}

TEST(the_built_in_rule_sets_are_as_published)
{
    static const char *const cases[][2] = {
        {"2048",
         "'game': '2048', 'opening': 2, 'tiles': {'odds': {'2': 0.9, '4': 0.1}}, 'lands': 'anywhere', "
         "'rows': 4, 'columns': 4, 'scoring': 'merge', 'winning_tile': 2048, 'chooser': 'random'"},
        {"2048-duel", "'base': '2048', 'chooser': 'adversary-cell'"},
        {"2584",
         "'game': '2584', 'opening': 2, 'tiles': {'odds': {'1': 0.9, '2': 0.1}}, 'lands': 'anywhere', "
         "'rows': 4, 'columns': 4, 'scoring': 'merge', 'winning_tile': 2584, 'chooser': 'random'"},
        {"2584-hard", "'base': '2584', 'tiles': {'odds': {'1': 0.75, '3': 0.25}}"},
        {"2584-duel", "'base': '2584-hard', 'chooser': 'adversary-cell'"},
        {"threes-basic",
         "'game': 'threes', 'opening': 9, 'tiles': {'bag': {'1': 1, '2': 1, '3': 1}}, 'bonus': 'none', "
         "'lands': 'opposite-edge', 'scoring': 'threes', 'winning_tile': 384"},
        {"threes-hard",
         "'base': 'threes-basic', 'tiles': {'bag': {'1': 4, '2': 4, '3': 4}}, 'bonus': 'capped'"},
        {"threes-duel", "'base': 'threes-hard', 'chooser': 'adversary'"},
        {"threes", "'base': 'threes-hard', 'bonus': 'uncapped', 'lands': 'moved-line'"},
        {"2048-2x3", "'base': '2048', 'rows': 2, 'columns': 3, 'winning_tile': null"},
        {"2584-2x3", "'base': '2584', 'rows': 2, 'columns': 3, 'winning_tile': null"},
        {"threes-2x3", "'base': 'threes-basic', 'rows': 2, 'columns': 3, 'opening': 1, 'winning_tile': null"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        snprintf(text, sizeof text, "{'name': '%s', %s}", cases[i][0], cases[i][1]);
        struct error error;
        AUTO_FREE struct rules *written = make_rules(text), *built_in = rules_load(cases[i][0], &error);
        assert_non_null(built_in);
        assert_memory_equal(&written->spec, &built_in->spec, sizeof written->spec);
        assert_reads_back(built_in);
    }
    assert_string_equal(rules_builtin[COUNT_OF(cases)].name, "");
}

TEST(a_cycle_gives_its_tiles_in_order_and_starts_again)
{
    AUTO_FREE struct rules *rules = make_rules("{'game': '2584', 'tiles': {'cycle': [1, 1, 1, 3]}}");
    for (int draw = 0, at = 0; draw < 9; draw++) {
        const int kind = draw % 4 == 3;
        assert_int_equal(rules->supply[at].weight[kind], rules->supply[at].total);
        at = rules->supply[at].next[kind];
    }
    assert_reads_back(rules);
}

TEST(a_mistake_names_its_key_and_the_way_out)
{
    static const char *const cases[][2] = {
        {"'threes-basik'", "threes-basic"},
        {"2048", "in double quotes"},
        {"{}", "give \"game\""},
        {"{'base': '2084'}", "\"base\""},
        {"{'base': '2048', 'game': '2584'}", "is a rule set of 2048"},
        {"{'game': '2048', 'colums': 3}", "columns"},
        {"{'game': '2048', 'rows': 3, 'rows': 2}", "rows"},
        {"{'game': '2048', 'rows': 5}", "\"rows\""},
        {"{'game': '2048', 'rows': 2.5}", "\"rows\""},
        {"{'game': '2048', 'format': 2}", "format"},
        {"{'game': '2048', 'name': 'two words'}", "\"name\""},
        {"{'game': 'threes', 'rows': 2}", "the board's 8 cells"},
        {"{'game': '2048', 'lands': 'anywere'}", "anywhere"},
        {"{'game': '2048', 'bonus': 'capped'}", "only Threes!"},
        {"{'game': '2048', 'scoring': 'threes'}", "only Threes!"},
        {"{'game': '2048', 'chooser': 'adversary'}", "adversary-cell"},
        {"{'game': '2048', 'winning_tile': 2584}", "\"winning_tile\""},
        {"{'game': '2048', 'tiles': {}}", "exactly one"},
        {"{'game': '2048', 'tiles': {'odds': {'1': 1}}}", "the key \"1\""},
        {"{'game': '2048', 'tiles': {'odds': {'2': 0.9, '4': 0.2}}}", "add up to 1.1"},
        {"{'game': '2048', 'tiles': {'bag': {}}}", "from 1 to 8"},
        {"{'game': '2048', 'tiles': {'bag': {'2': 0}}}", "\"bag\""},
        {"{'game': '2048', 'tiles': {'bag': {'2': 99, '4': 99}}}", "too large"},
        {"{'game': '2048', 'tiles': {'cycle': []}}", "from 1 to 8"},
        {"{'game': '2048', 'tiles': {'cycle': [2, 3]}}", "item 2"},
        {"{'game': 'threes', 'tiles': {'cycle': [6]}}", "only 1, 2 and 3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        AUTO_FREE struct rules *rules = try_rules(cases[i][0], &error);
        if (rules)
            fail_msg("accepted: %s", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_rule_sets_are_as_published),
        cmocka_unit_test(a_cycle_gives_its_tiles_in_order_and_starts_again),
        cmocka_unit_test(a_mistake_names_its_key_and_the_way_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
