#include "judge/agents/chance.h"

/* The ordinary tiles that the supply may give, sharing `share` of the chance. */
static int list_ordinary(const struct rules *rules, const struct supply *supply, double share,
                         struct chance *chances)
{
    const struct supply_state *state = &rules->supply[supply->state];
    const double unit = share / state->total;
    int count = 0;
    for (int kind = 0; kind < rules->kinds; kind++)
        if (state->weight[kind])
            chances[count++] = (struct chance){rules->kind_tile[kind], 0, state->weight[kind] * unit};
    return count;
}

/* A position with no hint is in a game that has none, or is the empty board, so it gets no bonus. */
static int list_tiles(const struct rules *rules, const struct position *position, struct chance *chances)
{
    if (!position->hint)
        return list_ordinary(rules, &position->supply, 1, chances);
    const int top =
        position->hint == HINT_BONUS ? supply_top_bonus(board_max_tile(&position->board)) : position->hint;
    const int count = top - position->hint + 1;
    for (int i = 0; i < count; i++)
        chances[i] = (struct chance){position->hint + i, 0, 1.0 / count};
    return count;
}

int chances_list(const struct rules *rules, const struct position *position, bool hints,
                 struct chance chances[CHANCE_LIMIT])
{
    if (!hints || !rules_have_hints(rules))
        return list_tiles(rules, position, chances);
    struct chance tiles[CHANCE_LIMIT];
    const int tile_count = list_tiles(rules, position, tiles), max_tile = board_max_tile(&position->board);
    int count = 0;
    for (const struct chance *tile = tiles; tile < tiles + tile_count; tile++) {
        struct supply after = position->supply;
        supply_take(rules, &after, tile->tile);
        const double bonus =
            supply_bonus_allowed(rules, &after, max_tile) ? tile->probability / BONUS_PERIOD : 0;
        const int end = count + list_ordinary(rules, &after, tile->probability - bonus, chances + count);
        for (; count < end; count++)
            chances[count] = (struct chance){tile->tile, chances[count].tile, chances[count].probability};
        if (bonus > 0)
            chances[count++] = (struct chance){tile->tile, HINT_BONUS, bonus};
    }
    return count;
}
