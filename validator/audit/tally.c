#include "validator/audit/tally.h"

#include <stdlib.h>

#include "validator/engine/slide_avx2.h"

enum {
    TILE_COUNTERS = 1 << 15,
    HISTORY_BITS = 11
};

struct tally *tally_new(const struct rules *rules)
{
    const int kind_bits = tally_kind_bits(rules);
    int history_bits = 2 * kind_bits;
    while (history_bits < HISTORY_BITS && rules->states << (history_bits + kind_bits) <= TILE_COUNTERS)
        history_bits += kind_bits;
    const size_t size =
        offsetof(struct tally, tiles) + ((size_t)rules->states << history_bits) * sizeof(uint32_t);
    struct tally *tally = calloc(1, size + sizeof(uint64_t));
    if (!tally)
        return NULL;
    tally->rules = rules;
    tally->kind_bits = kind_bits;
    tally->history_bits = history_bits;
    tally->counters = (size - offsetof(struct tally, opening)) / sizeof(uint32_t);
    for (int free = 0; free < BOARD_CELLS; free++)
        for (int rank = 0; rank <= free; rank++)
            tally->quarter[free][rank] = QUARTERS * (2 * rank + 1) / (2 * free + 2);
    return tally;
}

/* What a game remembers from one turn to the next. */
struct memory {
    size_t history, quarter;
};

__attribute__((always_inline)) static inline void count_turns(struct tally *tally, bool opening,
                                                              const struct turn *turn, const struct turn *end,
                                                              const struct sight *sight,
                                                              struct memory *memory)
{
    struct cell_tally *cells = opening ? &tally->opening : &tally->later;
    const int8_t *tile_kind = tally->rules->tile_kind;
    const size_t kind_unit = 1U << tally->kind_bits, histories = 1U << tally->history_bits;
    size_t history = memory->history, quarter = memory->quarter;
    for (; turn < end; turn++, sight++) {
        const size_t landing = sight->landing, cell = turn->cell;
        const size_t free = __builtin_popcountl(landing) - 1UL,
                     rank = __builtin_popcountl(landing & ((1UL << cell) - 1));
        const long kind = (long)tile_kind[turn->tile];
        cells->rank[(turn->slide * 2UL + (kind != 0)) * QUARTERS + quarter][free][rank]++;
        cells->cell[free][cell]++;
        cells->landing[landing]++;
        quarter = tally->quarter[free][rank];
        if (!opening)
            tally->helped[free][__builtin_popcountl(sight->helpful)][(size_t)sight->helpful >> cell & 1]++;
        if (kind < 0)
            continue;
        history = (history * kind_unit + kind) & (histories - 1);
        tally->tiles[sight->supply_state * histories + history]++;
        if (opening)
            tally->opening_tiles[sight->supply_state][kind]++;
    }
    *memory = (struct memory){history, quarter};
}

/*
 * Some programs decide on a bonus when they draw the hint, before the slide, and others when they place the
 * tile. Only placements where both readings agree are counted.
 */
static void count_bonuses(struct tally *tally, const struct log_game *game, const struct sight *sights)
{
    const struct rules *rules = tally->rules;
    uint32_t allowed = 0, came = 0;
    const uint32_t placements = tally_placements(game);
    for (struct supply supply = {.placed = 1}; supply.placed < placements; supply.placed++) {
        const int before = sights[supply.placed - 1].max_tile, tile = game->turns[supply.placed].tile;
        const bool chance = supply_bonus_allowed(rules, &supply, before);
        allowed += chance;
        if (tile < BONUS_FIRST_TILE)
            continue;
        supply.bonuses++;
        came += chance;
        if (before == sights[supply.placed].max_tile)
            tally->bonus_tile[supply_top_bonus(before)][tile]++;
    }
    tally->bonus[0] += allowed - came;
    tally->bonus[1] += came;
}

__attribute__((always_inline)) static inline void count_game(struct tally *tally, const struct log_game *game,
                                                             const struct sight *sights)
{
    const uint32_t full_opening = tally->rules->spec.opening;
    const uint32_t opening = game->turn_count < full_opening ? game->turn_count : full_opening;
    struct memory memory = {0};
    count_turns(tally, true, game->turns, game->turns + opening, sights, &memory);
    count_turns(tally, false, game->turns + opening, game->turns + tally_placements(game), sights + opening,
                &memory);
    if (tally->rules->spec.bonus != BONUS_NONE)
        count_bonuses(tally, game, sights);
}

#ifdef __x86_64__
/* The same code, with the processor's own bit counting. */
AVX2 static void count_game_quickly(struct tally *tally, const struct log_game *game,
                                    const struct sight *sights)
{
    count_game(tally, game, sights);
}
#endif

void tally_game(struct tally *tally, const struct log_game *game, const struct sight *sights)
{
#ifdef __x86_64__
    if (tally->rules->vector) {
        count_game_quickly(tally, game, sights);
        return;
    }
#endif
    count_game(tally, game, sights);
}

void tally_merge(struct tally *tally, const struct tally *other)
{
    uint32_t *sums = (uint32_t *)((char *)tally + offsetof(struct tally, opening));
    const uint32_t *parts = (const uint32_t *)((const char *)other + offsetof(struct tally, opening));
    for (size_t i = 0; i < tally->counters; i++)
        if (parts[i]) /* most are 0, and their pages need never be written */
            sums[i] += parts[i];
}
