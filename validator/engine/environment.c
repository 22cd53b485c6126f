#include "validator/engine/environment.h"

static int draw_ordinary(struct random *random, const struct rules *rules, const struct supply *supply)
{
    const struct supply_state *state = &rules->supply[supply->state];
    uint32_t ticket = random_below(random, state->total);
    int kind = 0;
    while (ticket >= state->weight[kind])
        ticket -= state->weight[kind++];
    return rules->kind_tile[kind];
}

static int draw_hint(struct random *random, const struct rules *rules, const struct supply *supply,
                     int max_tile)
{
    if (supply_bonus_allowed(rules, supply, max_tile) && random_below(random, BONUS_PERIOD) == 0)
        return HINT_BONUS;
    return draw_ordinary(random, rules, supply);
}

struct placement environment_draw(struct environment *environment, const struct rules *rules,
                                  const struct position *position)
{
    struct random *tiles = &environment->tiles;
    const unsigned rank = random_below(&environment->cells, cells_count(position->landing));
    struct placement placement = {.cell = cells_select(position->landing, rank)};
    if (!rules_have_hints(rules)) {
        placement.tile = draw_ordinary(tiles, rules, &position->supply);
        return placement;
    }
    const int max_tile = board_max_tile(&position->board);
    placement.tile = position->hint ? position->hint : draw_hint(tiles, rules, &position->supply, max_tile);
    if (placement.tile == HINT_BONUS)
        placement.tile += random_below(tiles, supply_top_bonus(max_tile) - BONUS_FIRST_TILE + 1);
    struct supply after = position->supply;
    supply_take(rules, &after, placement.tile);
    placement.hint = draw_hint(tiles, rules, &after, max_tile);
    return placement;
}
