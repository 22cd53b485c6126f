/* Which tile may come next in one game: the bag, odds or cycle, and the bonus tiles of Threes!. */
#pragma once

#include "validator/engine/rules.h"

enum {
    BONUS_PERIOD = 21,    /* one tile in this many is a bonus tile */
    BONUS_FIRST_TILE = 4, /* the 6; also the hint for any bonus tile */
    BONUS_DISTANCE = 3,   /* a bonus tile is at most an eighth of the largest tile */
    HINT_BONUS = BONUS_FIRST_TILE,
};

/* Zeroed at the start of a game. */
struct supply {
    uint32_t state; /* into rules->supply */
    uint32_t placed;
    uint32_t bonuses;
};

/* The largest bonus tile for a board with that largest tile. Below BONUS_FIRST_TILE there is none. */
static inline int supply_top_bonus(int max_tile)
{
    return max_tile - BONUS_DISTANCE;
}

static inline bool supply_cap_allows(const struct rules *rules, const struct supply *supply)
{
    return rules->spec.bonus == BONUS_UNCAPPED || BONUS_PERIOD * (supply->bonuses + 1) <= supply->placed + 1;
}

/* Whether the next tile may be a bonus tile. */
static inline bool supply_bonus_allowed(const struct rules *rules, const struct supply *supply, int max_tile)
{
    return rules->spec.bonus != BONUS_NONE && supply_top_bonus(max_tile) >= BONUS_FIRST_TILE &&
           supply_cap_allows(rules, supply);
}

static inline bool supply_is_bonus(const struct rules *rules, int tile)
{
    return rules->spec.bonus != BONUS_NONE && tile >= BONUS_FIRST_TILE;
}

/* What the player sees of a Threes! tile. */
static inline int supply_hint(int tile)
{
    return tile < HINT_BONUS ? tile : HINT_BONUS;
}

/* The weight of an ordinary tile, out of rules->supply[state].total; 0 if it cannot come next. */
static inline uint32_t supply_weight(const struct rules *rules, const struct supply *supply, int tile)
{
    const int kind = (int)rules->tile_kind[tile];
    return kind < 0 ? 0 : rules->supply[supply->state].weight[kind];
}

/* Counts a tile that may come next as placed. */
static inline void supply_take(const struct rules *rules, struct supply *supply, int tile)
{
    supply->placed++;
    if (supply_is_bonus(rules, tile))
        supply->bonuses++;
    else
        supply->state = rules->supply[supply->state].next[rules->tile_kind[tile]];
}
