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

/*
 * cells_select of a random rank, with no branch to mispredict. It counts the cells of each 2, 4 and 8
 * neighbouring bits, and then halves the range four times.
 */
static int draw_cell(struct random *random, unsigned cells)
{
    const unsigned twos = cells - (cells >> 1 & 0x5555);
    const unsigned fours = (twos & 0x3333) + (twos >> 2 & 0x3333);
    const unsigned eights = (fours + (fours >> 4)) & 0x0F0F;
    const unsigned counts[] = {cells, twos, fours, eights};
    unsigned rank = random_below(random, (eights & 0xFF) + (eights >> 8)), cell = 0;
#pragma GCC unroll 4
    for (int level = 3; level >= 0; level--) {
        const unsigned width = 1U << level, below = counts[level] >> cell & ((1U << width) - 1);
        const unsigned upper = -(unsigned)(rank >= below);
        cell += width & upper;
        rank -= below & upper;
    }
    return (int)cell;
}

struct placement environment_draw(struct environment *environment, const struct rules *rules,
                                  const struct position *position)
{
    struct random *tiles = &environment->tiles;
    struct placement placement = {.cell = draw_cell(&environment->cells, position->landing)};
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
