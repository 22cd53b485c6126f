#include "validator/audit/tally.h"

#include <stdlib.h>

#include "validator/engine/slide_avx2.h"

enum {
    TILE_COUNTERS = 1 << 15,
    HISTORY_BITS = 11
};

/* An edge's cases need the pext instruction, which is too slow to use before AMD's Zen 3. */
static bool can_count_by_edge(const struct rules *rules)
{
#ifdef __x86_64__
    return rules->vector && rules->spec.landing != LANDS_ANYWHERE && !__builtin_cpu_is("amdfam17h");
#else
    return (void)rules, false;
#endif
}

static struct edge_case {
    int slide, cell;
    unsigned landing, helpful;
} edge_case(const struct rules *rules, int number)
{
    struct edge_case it = {.slide = number % EDGE_MOVES / BOARD_SIDE, .cell = NO_CELL};
    const unsigned edge = rules->far_edge[it.slide];
    const int length = cells_count(edge), masks = number / EDGE_MOVES;
    for (int i = 0; i < length; i++) {
        const int cell = cells_select(edge, i);
        it.landing |= (masks >> i & 1U) << cell;
        it.helpful |= (masks >> (length + i) & 1U) << cell;
        it.cell = number % BOARD_SIDE == i ? cell : it.cell;
    }
    return it;
}

static void number_edge_cases(struct tally *tally)
{
    for (int number = 0; number < EDGE_CASES; number++) {
        const struct edge_case it = edge_case(tally->rules, number);
        if (it.cell == NO_CELL)
            continue;
        tally->edge_bits[it.slide] = tally->rules->far_edge[it.slide] * 0x10001U;
        tally->edge_move[it.slide][it.cell] = number % EDGE_MOVES;
        if (it.landing >> it.cell & 1)
            tally->edge_quarter[number] =
                tally->quarter[cells_count(it.landing) - 1][cells_count(it.landing & ((1U << it.cell) - 1))];
    }
}

struct tally *tally_new(const struct rules *rules)
{
    const int kind_bits = tally_kind_bits(rules);
    int history_bits = 2 * kind_bits;
    while (history_bits < HISTORY_BITS && rules->states << (history_bits + kind_bits) <= TILE_COUNTERS)
        history_bits += kind_bits;
    const size_t size =
        offsetof(struct tally, tiles) + ((size_t)rules->states << history_bits) * sizeof(uint32_t);
    struct tally *tally = aligned_alloc(CACHE_LINE, (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE);
    if (!tally)
        return NULL;
    memset(tally, 0, size);
    tally->rules = rules;
    tally->kind_bits = kind_bits;
    tally->history_bits = history_bits;
    tally->counters = (size - offsetof(struct tally, opening)) / sizeof(uint32_t);
    for (int free = 0; free < BOARD_CELLS; free++)
        for (int rank = 0; rank <= free; rank++)
            tally->quarter[free][rank] = QUARTERS * (2 * rank + 1) / (2 * free + 2);
    for (int tile = 0; tile < TILE_INDICES; tile++)
        tally->larger[tile] = rules->tile_kind[tile] ? QUARTERS : 0;
    tally->by_edge = can_count_by_edge(rules);
    if (tally->by_edge)
        number_edge_cases(tally);
    return tally;
}

#define INLINE __attribute__((always_inline)) static inline

typedef uint32_t eight_counters __attribute__((vector_size(32), aligned(4), may_alias));

INLINE size_t count_rank(const struct tally *tally, struct cell_tally *cells, size_t situation,
                         size_t landing, size_t cell, uint32_t times)
{
    const size_t free = __builtin_popcountl(landing) - 1UL,
                 rank = __builtin_popcountl(landing & ((1UL << cell) - 1));
    const eight_counters bits = {1, 2, 4, 8, 16, 32, 64, 128};
    cells->rank[free][rank][situation] += times;
    for (int half = 0; half < 2; half++)
        *(eight_counters *)&cells->was_free[free][8 * half] +=
            (eight_counters)(((uint32_t)landing & bits << 8 * half) == bits << 8 * half) & times;
    return tally->quarter[free][rank];
}

INLINE void count_help(struct tally *tally, size_t landing, size_t helpful, size_t cell, uint32_t times)
{
    tally->joint.helped[2UL * __builtin_popcountl(helpful) + (helpful >> cell & 1)]
                       [__builtin_popcountl(landing) - 1UL][cell] += times;
}

INLINE size_t count_at_edge(struct tally *tally, const struct turn *turn, const struct turn_context *context,
                            size_t situation)
{
    uint32_t masks;
    memcpy(&masks, context, sizeof masks);
#ifdef __x86_64__ /* by_edge is set nowhere else */
    __asm__("pext %1, %0, %0" : "+r"(masks) : "rm"(tally->edge_bits[turn->slide]));
#endif
    const size_t number = (size_t)masks * EDGE_MOVES + tally->edge_move[turn->slide][turn->cell];
    tally->joint.edge[number][situation]++;
    return tally->edge_quarter[number];
}

enum stretch {
    OPENING,
    LATER,
    LATER_AT_EDGE
};

INLINE void count_turns(struct tally *tally, enum stretch stretch, const struct turn *turn,
                        const struct turn *end, const struct turn_context *context,
                        struct tally_memory *memory)
{
    const int8_t *tile_kind = tally->rules->tile_kind;
    const size_t kind_unit = 1U << tally->kind_bits, histories = 1U << tally->history_bits;
    size_t history = memory->history, quarter = memory->quarter;
    for (; turn < end; turn++, context++) {
        const long kind = (long)tile_kind[turn->tile];
        const size_t state = context->supply_state, situation = tally->larger[turn->tile] + quarter;
        const size_t landing = context->landing, helpful = context->helpful, cell = turn->cell;
        if (stretch == LATER_AT_EDGE) {
            quarter = count_at_edge(tally, turn, context, situation);
        } else if (stretch == LATER) {
            quarter =
                count_rank(tally, &tally->later, turn->slide * 2UL * QUARTERS + situation, landing, cell, 1);
            count_help(tally, landing, helpful, cell, 1);
        } else {
            quarter =
                count_rank(tally, &tally->opening, NO_SLIDE * 2UL * QUARTERS + situation, landing, cell, 1);
            tally->opening.cell[__builtin_popcountl(landing) - 1UL][cell]++;
        }
        if (kind < 0)
            continue;
        history = (history * kind_unit + kind) & (histories - 1);
        tally->tiles[state * histories + history]++;
        if (stretch == OPENING)
            tally->opening_tiles[state][kind]++;
    }
    *memory = (struct tally_memory){history, quarter};
}

/* How many placements came before the board allowed a bonus tile. The largest tile never shrinks. */
static uint32_t placements_before_bonus(const struct turn_context *contexts, uint32_t count)
{
    while (count > 1 && supply_top_bonus(contexts[count - 1].max_tile) >= BONUS_FIRST_TILE)
        count--;
    return count;
}

/*
 * Some programs decide on a bonus when they draw the hint, before the slide, and others when they place the
 * tile. Only placements where both readings agree are counted.
 */
static void count_bonuses(struct tally *tally, const struct audited_game *game)
{
    const struct turn_context *contexts = game->contexts;
    const struct rules *rules = tally->rules;
    uint32_t allowed = 0, came = 0;
    const uint32_t placements = game->placements;
    for (struct supply supply = {.placed = placements_before_bonus(contexts, placements)};
         supply.placed < placements; supply.placed++) {
        const int before = contexts[supply.placed - 1].max_tile, tile = game->turns[supply.placed].tile;
        const bool chance = supply_bonus_allowed(rules, &supply, before);
        allowed += chance;
        if (tile < BONUS_FIRST_TILE)
            continue;
        supply.bonuses++;
        came += chance;
        if (before == contexts[supply.placed].max_tile)
            tally->bonus_tile[supply_top_bonus(before)][tile]++;
    }
    tally->bonus[0] += allowed - came;
    tally->bonus[1] += came;
}

INLINE void count_game(struct tally *tally, const struct audited_game *game)
{
    const uint32_t full_opening = tally->rules->spec.opening;
    const uint32_t opening = game->placements < full_opening ? game->placements : full_opening;
    struct tally_memory memory = {0};
    const struct turn *later = game->turns + opening, *end = game->turns + game->placements;
    count_turns(tally, OPENING, game->turns, later, game->contexts, &memory);
    if (tally->by_edge)
        count_turns(tally, LATER_AT_EDGE, later, end, game->contexts + opening, &memory);
    else if (tally->rules->vector && tally->rules->avx512)
        tally_later_turns_wide(tally, later, end, game->contexts + opening, memory);
    else
        count_turns(tally, LATER, later, end, game->contexts + opening, &memory);
    if (tally->rules->spec.bonus != BONUS_NONE)
        count_bonuses(tally, game);
}

#ifdef __x86_64__
/* The same code, with the processor's own bit counting. */
AVX2 static void count_game_avx2(struct tally *tally, const struct audited_game *game)
{
    count_game(tally, game);
}
#endif

void tally_games(struct tally *tally, const struct audited_game *games, size_t count)
{
    survival_count(&tally->survival, tally->rules, games, count);
    for (size_t i = 0; i < count; i++) {
#ifdef __x86_64__
        if (tally->rules->vector) {
            count_game_avx2(tally, &games[i]);
            continue;
        }
#endif
        count_game(tally, &games[i]);
    }
}

void tally_merge(struct tally *tally, const struct tally *other)
{
    uint32_t *sums = (uint32_t *)((char *)tally + offsetof(struct tally, opening));
    const uint32_t *parts = (const uint32_t *)((const char *)other + offsetof(struct tally, opening));
    for (size_t i = 0; i < tally->counters; i++)
        sums[i] += parts[i];
}

void tally_finish(struct tally *tally)
{
    for (int number = 0; tally->by_edge && number < EDGE_CASES; number++) {
        for (int situation = 0; situation < 2 * QUARTERS; situation++) {
            const uint32_t times = tally->joint.edge[number][situation];
            if (!times)
                continue;
            const struct edge_case it = edge_case(tally->rules, number);
            if (it.cell == NO_CELL)
                continue;
            count_rank(tally, &tally->later, it.slide * 2 * QUARTERS + situation, it.landing, it.cell, times);
            count_help(tally, it.landing, it.helpful, it.cell, times);
            tally->joint.edge[number][situation] = 0;
        }
    }
    for (int free = 0; free < BOARD_CELLS; free++) {
        for (int help = 0; help < 2 * BOARD_CELLS; help++) {
            for (int cell = 0; cell < BOARD_CELLS; cell++) {
                uint32_t *times = &tally->joint.helped[help][free][cell];
                tally->later.cell[free][cell] += *times;
                tally->helped[free][help / 2][help % 2] += *times;
                *times = 0;
            }
        }
    }
}
