#include "validator/engine/rules.h"

#include "validator/support/cleanup.h"
#include "validator/support/suggest.h"

#define PERCENT (ODDS_SCALE / 100)
#define FULL_SIZE .rows = 4, .columns = 4
#define SMALL .rows = 2, .columns = 3
#define NINE_TO_ONE .draw = DRAW_ODDS, .amount = {[1] = 90 * PERCENT, [2] = 10 * PERCENT}
#define THREE_TO_ONE .draw = DRAW_ODDS, .amount = {[1] = 75 * PERCENT, [3] = 25 * PERCENT}
#define BAG_OF(each) .draw = DRAW_BAG, .amount = {[1] = (each), [2] = (each), [3] = (each)}
#define PLAIN_2048 .game = GAME_2048, FULL_SIZE, .opening = 2, .winning_tile = 11
#define PLAIN_2584 .game = GAME_2584, FULL_SIZE, .opening = 2, .winning_tile = 17
#define THREES .game = GAME_THREES, .scoring = SCORING_THREES
#define PLAIN_THREES THREES, FULL_SIZE, .opening = 9, .winning_tile = 10

const struct rule_spec rules_builtin[] = {
    {"2048", PLAIN_2048, NINE_TO_ONE},
    {"2048-duel", PLAIN_2048, NINE_TO_ONE, .chooser = CHOOSER_ADVERSARY_CELL},
    {"2584", PLAIN_2584, NINE_TO_ONE},
    {"2584-hard", PLAIN_2584, THREE_TO_ONE},
    {"2584-duel", PLAIN_2584, THREE_TO_ONE, .chooser = CHOOSER_ADVERSARY_CELL},
    {"threes-basic", PLAIN_THREES, BAG_OF(1), .landing = LANDS_OPPOSITE_EDGE},
    {"threes-hard", PLAIN_THREES, BAG_OF(4), .bonus = BONUS_CAPPED, .landing = LANDS_OPPOSITE_EDGE},
    {"threes-duel", PLAIN_THREES, BAG_OF(4), .bonus = BONUS_CAPPED, .landing = LANDS_OPPOSITE_EDGE,
     .chooser = CHOOSER_ADVERSARY},
    {"threes", PLAIN_THREES, BAG_OF(4), .bonus = BONUS_UNCAPPED, .landing = LANDS_MOVED_LINE},
    {"2048-2x3", .game = GAME_2048, SMALL, .opening = 2, NINE_TO_ONE},
    {"2584-2x3", .game = GAME_2584, SMALL, .opening = 2, NINE_TO_ONE},
    {"threes-2x3", THREES, SMALL, .opening = 1, BAG_OF(1), .landing = LANDS_OPPOSITE_EDGE},
    {.name = ""},
};

const struct rule_spec *rules_find_builtin(const char *name, struct error *error)
{
    const char *names[COUNT_OF(rules_builtin)] = {0};
    for (size_t i = 0; rules_builtin[i].name[0]; i++)
        names[i] = rules_builtin[i].name;
    const int found = suggest_find(name, names);
    if (found >= 0)
        return &rules_builtin[found];
    suggest_error(error, "rule set", name, names);
    return NULL;
}

struct rules *rules_of_size(enum game game, int rows, int columns, struct error *error)
{
    const bool full = rows == BOARD_SIDE && columns == BOARD_SIDE;
    const struct rule_spec *usual = rules_builtin;
    while (usual->game != game || (usual->rows == BOARD_SIDE) != full)
        usual++;
    struct rule_spec spec = *usual;
    spec.rows = rows;
    spec.columns = columns;
    if (!full)
        snprintf(spec.name, sizeof spec.name, "%s-%dx%d", game_names[game], rows, columns);
    return rules_new(&spec, error);
}
