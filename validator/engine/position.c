#include "validator/engine/position.h"

static uint64_t ordinary_tiles(const struct rules *rules, const struct supply *supply)
{
    uint64_t tiles = 0;
    for (int kind = 0; kind < rules->kinds; kind++)
        tiles |= (uint64_t)(rules->supply[supply->state].weight[kind] > 0) << rules->kind_tile[kind];
    return tiles;
}

uint64_t position_tile_choices(const struct rules *rules, const struct position *position)
{
    const int max_tile = board_max_tile(&position->board);
    uint64_t bonuses = 0;
    if (supply_bonus_allowed(rules, &position->supply, max_tile))
        bonuses = (2ULL << supply_top_bonus(max_tile)) - (1ULL << BONUS_FIRST_TILE);
    if (position->hint == HINT_BONUS)
        return bonuses;
    const uint64_t tiles = ordinary_tiles(rules, &position->supply);
    return position->hint ? tiles & 1ULL << position->hint : tiles | bonuses;
}

unsigned position_hint_choices(const struct rules *rules, const struct position *position, int tile)
{
    struct supply after = position->supply;
    supply_take(rules, &after, tile);
    const bool bonus = supply_bonus_allowed(rules, &after, board_max_tile(&position->board));
    return (unsigned)ordinary_tiles(rules, &after) | (unsigned)bonus << HINT_BONUS;
}
