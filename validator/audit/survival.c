/*
 * A processor cannot predict which turns are narrow, or which of their draws have a risk. So the turns of
 * many games are counted in passes, each of which leaves a mask of what the next must look at.
 */
#include "validator/audit/survival.h"

#include "validator/audit/look_ahead.h"
#include "validator/engine/slide_avx2.h"

#define INLINE __attribute__((always_inline)) static inline

enum {
    MASK_BITS = 64,
    BET_LIMIT = 4 * MASK_BITS,
};

static inline size_t at_most(size_t value, size_t limit)
{
    return value < limit ? value : limit;
}

/* The rules, with some of their fields as constants, so that each game gets its own straight code. */
struct engine {
    const struct rules *rules;
    enum game game;
    int kinds;
    bool vector;
};

#ifdef HAVE_VECTOR_CODE
AVX2 static inline int count_pairs_quickly(struct engine engine, const struct board *board)
{
    const __m256i lines =
        _mm256_shuffle_epi8(avx2_load_twice(board), _mm256_loadu_si256((const void *)engine.rules->to_lines));
    return cells_count(_mm256_movemask_epi8(avx2_can_merge(engine.game, lines, _mm256_srli_epi32(lines, 8))));
}

AVX2 static inline unsigned find_partners_quickly(struct engine engine, const struct board *board, int tile)
{
    return (uint16_t)_mm256_movemask_epi8(
        avx2_can_merge(engine.game, avx2_load_twice(board), _mm256_set1_epi8((char)tile)));
}
#endif

INLINE int count_pairs(struct engine engine, const struct board *board)
{
#ifdef HAVE_VECTOR_CODE
    if (engine.vector)
        return count_pairs_quickly(engine, board);
#endif
    return board_count_pairs(engine.rules, board);
}

/* The cells whose tiles can merge with this one. */
INLINE unsigned find_partners(struct engine engine, const struct board *board, int tile)
{
#ifdef HAVE_VECTOR_CODE
    if (engine.vector)
        return find_partners_quickly(engine, board, tile);
#endif
    return board_find_partners(engine.rules, board, tile);
}

INLINE int count_empty(struct engine engine, const struct board *board)
{
    return cells_count(board_empty_cells(engine.rules, board));
}

/* The room that is left if the next tile can merge with nothing. */
INLINE int least_room(struct engine engine, const struct board *board)
{
    return count_empty(engine, board) - 1 + count_pairs(engine, board);
}

INLINE int room_after(struct engine engine, int least, unsigned partners, int cell)
{
    return least + cells_count(partners & engine.rules->neighbors[cell]);
}

/* What the risks of all kinds come to, times supply->total. The risk of kind k is risks[k * stride]. */
INLINE uint64_t weigh(struct engine engine, const struct supply_state *supply, const uint16_t *risks,
                      size_t stride)
{
    uint64_t sum = 0;
#pragma GCC unroll 3
    for (int kind = 0; kind < engine.kinds; kind++)
        sum += (uint64_t)supply->weight[kind] * risks[kind * stride];
    return sum;
}

/* The risks of one draw, for each kind of tile that it may give. */
struct draw_risks {
    uint16_t taken[KIND_LIMIT]; /* at the cell that was taken */
    uint16_t sum[KIND_LIMIT];   /* over all the landing cells */
};

/* A turn that may be bet on. It is narrow if its tile may leave less room than ROOMY. */
struct bet_turn {
    const struct audited_game *game;
    const struct turn *turn;
    const struct turn_context *context;
    bool finished; /* the game is */
};

struct bets {
    size_t count;
    struct bet_turn turn[BET_LIMIT];
    struct draw_risks risks[BET_LIMIT];
};

/* A tile on a landing cell of a bet. */
struct ending {
    uint16_t bet, kind;
    uint16_t taken; /* all ones if the tile did land on that cell */
};

/* Those that leave less room than ROOMY, and wait for a look ahead. */
struct endings {
    size_t count;
    struct board board[LOOK_AHEAD_GROUP];
    struct ending item[LOOK_AHEAD_GROUP];
};

typedef uint8_t board_vector __attribute__((vector_size(BOARD_CELLS)));

/* In one store, since a load of a whole board would have to wait for that of a single cell. */
INLINE void copy_with_tile(struct board *copy, const struct board *board, uint8_t cell, uint8_t tile)
{
    const board_vector numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    board_vector cells;
    memcpy(&cells, board, sizeof cells);
    cells |= (board_vector)(numbers == cell) & tile;
    memcpy(copy, &cells, sizeof cells);
}

/* Adds the risks of the endings to their bets, and empties their list. */
INLINE void add_risks(struct engine engine, struct endings *endings, struct bets *bets)
{
    struct risks ahead;
    look_ahead(engine.rules, endings->board, &ahead);
    for (size_t i = 0; i < endings->count; i++) {
        const struct ending ending = endings->item[i];
        struct draw_risks *risks = &bets->risks[ending.bet];
        /* With hints, the kind that is drawn is not the one that is placed, but the next. */
        if (engine.game == GAME_THREES) {
#pragma GCC unroll 3
            for (int kind = 0; kind < engine.kinds; kind++) {
                risks->sum[kind] += ahead.by_kind[kind][i];
                risks->taken[kind] += ahead.by_kind[kind][i] & ending.taken;
            }
        } else {
            const struct supply_state *states = engine.rules->supply;
            const struct supply_state *next =
                &states[states[bets->turn[ending.bet].context->supply_state].next[ending.kind]];
            const unsigned risk = weigh(engine, next, &ahead.by_kind[0][i], LOOK_AHEAD_GROUP) / next->total;
            risks->sum[ending.kind] += risk;
            risks->taken[ending.kind] += risk & ending.taken;
        }
    }
    endings->count = 0;
}

/* Endings come in sets, one for each kind of tile. With hints the only set is that of the tile placed. */
INLINE int kind_of_set(struct engine engine, const struct bet_turn *bet, int set)
{
    return engine.game == GAME_THREES ? (int)engine.rules->tile_kind[bet->turn->tile] : set;
}

/* A bit for each landing cell of these bets, ROOMY to a bet: whether the tile leaves less room than that. */
INLINE uint64_t find_risky(struct engine engine, const struct bet_turn *bets, size_t count, int set)
{
    _Static_assert(ROOMY == 2, "a narrow turn has at most two landing cells");
    uint64_t risky = 0;
    while (count--) {
        const struct turn_context *context = bets[count].context;
        const int least = least_room(engine, &context->board);
        const unsigned partners = find_partners(
            engine, &context->board, engine.rules->kind_tile[kind_of_set(engine, &bets[count], set)]);
        const unsigned landing = context->landing, second = landing & (landing - 1);
        const bool at_first = room_after(engine, least, partners, __builtin_ctz(landing)) < ROOMY;
        const bool at_second =
            (room_after(engine, least, partners, __builtin_ctz(second ?: 1)) < ROOMY) & (second != 0);
        risky = 4 * risky + 2UL * at_second + at_first;
    }
    return risky;
}

INLINE void add_ending(struct engine engine, const struct bets *bets, size_t number, bool second, int set,
                       struct endings *endings)
{
    const struct bet_turn *bet = &bets->turn[number];
    const unsigned landing = bet->context->landing;
    const int cell = __builtin_ctz(landing & (landing - second)), kind = kind_of_set(engine, bet, set);
    endings->item[endings->count] = (struct ending){number, kind, -(cell == bet->turn->cell)};
    copy_with_tile(&endings->board[endings->count++], &bet->context->board, cell,
                   engine.rules->kind_tile[kind]);
}

INLINE void find_risks(struct engine engine, struct bets *bets)
{
    struct endings endings = {0};
    memset(bets->risks, 0, bets->count * sizeof *bets->risks);
    for (int set = 0; set < (engine.game == GAME_THREES ? 1 : engine.kinds); set++) {
        for (size_t first = 0; first < bets->count; first += MASK_BITS / 2) {
            const size_t count = at_most(bets->count - first, MASK_BITS / 2);
            for (uint64_t risky = find_risky(engine, &bets->turn[first], count, set); risky;
                 risky &= risky - 1) {
                const size_t bit = __builtin_ctzll(risky);
                add_ending(engine, bets, first + bit / 2, bit % 2, set, &endings);
                if (endings.count == LOOK_AHEAD_GROUP)
                    add_risks(engine, &endings, bets);
            }
        }
    }
    if (endings.count)
        add_risks(engine, &endings, bets);
}

/* The risk of the first ordinary tile from `turn` on. If the log does not show one, the worst is assumed. */
INLINE unsigned risk_of_next_tile(const struct rules *rules, const struct turn *turn, const struct turn *end,
                                  const struct supply_state *supply, const uint16_t risks[KIND_LIMIT])
{
    for (; turn < end; turn++)
        if (rules->tile_kind[turn->tile] >= 0)
            return risks[rules->tile_kind[turn->tile]];
    unsigned worst = 0;
    for (int kind = 0; kind < rules->kinds; kind++)
        worst = supply->weight[kind] && risks[kind] > worst ? risks[kind] : worst;
    return worst;
}

INLINE void count_bet(struct survival_tally *tally, int stage, unsigned risk, unsigned mean)
{
    const uint32_t made = mean != 0;
    tally->bets[stage] += made;
    tally->balance[stage][risk] += made;
    tally->balance[stage][mean] -= made;
}

INLINE bool is_finished(struct engine engine, const struct audited_game *game)
{
    const struct turn *last = &game->turns[game->placements - 1];
    const struct board *board = &game->contexts[game->placements - 1].board;
    return room_after(engine, least_room(engine, board), find_partners(engine, board, last->tile),
                      last->cell) == 0;
}

struct outcome {
    uint16_t risk, mean;
    uint16_t progress_stage, tile_stage;
};

/* The bet on one turn of a game whose placements stop at `end`. Its mean is 0 if there is none. */
INLINE struct outcome settle_bet(struct engine engine, const struct turn *turn, const struct turn *end,
                                 const struct turn_context *context, const struct draw_risks *risks)
{
    const struct rules *rules = engine.rules;
    const struct supply_state *supply = &rules->supply[context->supply_state];
    if (engine.game == GAME_THREES)
        supply = &rules->supply[supply->next[rules->tile_kind[turn++->tile]]];
    const uint64_t total = weigh(engine, supply, risks->sum, 1);
    /* The mean is rounded down and the risk up, so rounding never pays the gambler. */
    const unsigned cells = cells_count(context->landing), mean = total / ((uint64_t)supply->total * cells);
    if (rules->spec.chooser == CHOOSER_RANDOM)
        return (struct outcome){.risk = risk_of_next_tile(rules, turn, end, supply, risks->taken),
                                .mean = mean};
    /* An adversary's cell is no draw, so the bet is on the tile alone. */
    return (struct outcome){
        .risk = (risk_of_next_tile(rules, turn, end, supply, risks->sum) + cells - 1) / cells, .mean = mean};
}

/* Counts the bets, and empties their list. */
INLINE void count_bets(struct survival_tally *tally, struct engine engine, struct bets *bets)
{
    const struct rules *rules = engine.rules;
    find_risks(engine, bets);
    struct outcome outcomes[BET_LIMIT];
    for (size_t i = 0; i < bets->count; i++) {
        const struct bet_turn *bet = &bets->turn[i];
        const struct audited_game *game = bet->game;
        struct outcome outcome =
            settle_bet(engine, bet->turn, game->turns + game->placements, bet->context, &bets->risks[i]);
        /* An unfinished game may have been cut just before it ended, so it pays no winnings. */
        if (!bet->finished && outcome.risk < outcome.mean)
            outcome.mean = 0;
        const struct board *board = &bet->context->board;
        outcome.progress_stage = progress_stage(
            progress_is_score(rules) ? board_score(rules, board, 0) : (uint64_t)(bet->turn - game->turns));
        outcome.tile_stage = PROGRESS_STAGES + board_max_tile(board);
        outcomes[i] = outcome;
    }
    for (size_t i = 0; i < bets->count; i++) {
        const struct outcome outcome = outcomes[i];
        count_bet(tally, outcome.progress_stage, outcome.risk, outcome.mean);
        count_bet(tally, outcome.tile_stage, outcome.risk, outcome.mean);
    }
    bets->count = 0;
}

/* Which of up to MASK_BITS turns have at most ROOMY empty cells. */
INLINE uint64_t find_crowded(struct engine engine, const struct turn_context *contexts, size_t count)
{
    uint64_t crowded = 0;
#pragma GCC unroll 4
    while (count--) {
        /* All landing cells are empty, but in Threes! they are few of those. */
        unsigned empty = engine.game == GAME_THREES ? board_empty_cells(engine.rules, &contexts[count].board)
                                                    : contexts[count].landing;
        for (int taken = 0; taken < ROOMY; taken++)
            empty &= empty - 1;
        crowded = 2 * crowded + !empty;
    }
    return crowded;
}

/* Adds the narrow ones of up to MASK_BITS turns. */
INLINE void add_narrow(struct engine engine, struct bet_turn first, size_t count, struct bets *bets)
{
    uint64_t narrow = 0;
    for (uint64_t crowded = find_crowded(engine, first.context, count); crowded; crowded &= crowded - 1) {
        const size_t i = __builtin_ctzll(crowded);
        /* A player may have seen the tile that a bonus tile put off, so that tile is no longer a draw. */
        const bool draws = engine.game != GAME_THREES || engine.rules->tile_kind[first.turn[i].tile] >= 0;
        narrow |= (uint64_t)((least_room(engine, &first.context[i].board) < ROOMY) & draws) << i;
    }
    size_t total = bets->count;
    for (; narrow; narrow &= narrow - 1) {
        struct bet_turn *next = &bets->turn[total++];
        *next = first;
        next->turn += __builtin_ctzll(narrow);
        next->context += __builtin_ctzll(narrow);
    }
    bets->count = total;
}

INLINE void count_games(struct survival_tally *tally, struct engine engine, const struct audited_game *games,
                        size_t count)
{
    struct bets bets;
    bets.count = 0;
    for (const struct audited_game *game = games; game < games + count; game++) {
        const bool finished = game->placements && is_finished(engine, game);
        for (uint32_t first = engine.rules->spec.opening; first < game->placements; first += MASK_BITS) {
            const struct bet_turn turn = {game, &game->turns[first], &game->contexts[first], finished};
            add_narrow(engine, turn, at_most(game->placements - first, MASK_BITS), &bets);
            if (bets.count > BET_LIMIT - MASK_BITS)
                count_bets(tally, engine, &bets);
        }
    }
    count_bets(tally, engine, &bets);
}

#ifdef HAVE_VECTOR_CODE
AVX2 __attribute__((flatten)) static void count_games_avx2(struct survival_tally *tally,
                                                           const struct rules *rules,
                                                           const struct audited_game *games, size_t count)
{
    const enum game game = rules->spec.game;
    if (game == GAME_2048 && rules->kinds == 2)
        count_games(tally, (struct engine){rules, GAME_2048, 2, true}, games, count);
    else if (game == GAME_2584 && rules->kinds == 2)
        count_games(tally, (struct engine){rules, GAME_2584, 2, true}, games, count);
    else if (game == GAME_THREES && rules->kinds == 3)
        count_games(tally, (struct engine){rules, GAME_THREES, 3, true}, games, count);
    else
        count_games(tally, (struct engine){rules, game, rules->kinds, true}, games, count);
}
#endif

void survival_count(struct survival_tally *tally, const struct rules *rules, const struct audited_game *games,
                    size_t count)
{
#ifdef HAVE_VECTOR_CODE
    if (rules->vector) {
        count_games_avx2(tally, rules, games, count);
        return;
    }
#endif
    count_games(tally, (struct engine){rules, rules->spec.game, rules->kinds, false}, games, count);
}
