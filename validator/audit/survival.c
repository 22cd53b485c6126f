/*
 * A processor cannot predict which turns are narrow, or which of their draws have a risk. So a game is
 * counted in passes, each of which leaves a mask of what the next must look at.
 */
#include "validator/audit/survival.h"

#include "validator/audit/look_ahead.h"
#include "validator/audit/tally.h"
#include "validator/engine/slide_avx2.h"

#define INLINE __attribute__((always_inline)) static inline

enum {
    MASK_BITS = 64,
    BET_GROUP = MASK_BITS / ROOMY, /* a narrow turn has at most ROOMY landing cells */
    ENDING_LIMIT = MASK_BITS * KIND_LIMIT + LOOK_AHEAD_GROUP,
};

/* The rules, with two of their fields as constants, so that each game gets its own straight code. */
struct engine {
    const struct rules *rules;
    enum game game;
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

/* What the risks of all kinds come to, times supply->total. */
INLINE uint64_t weigh(const struct rules *rules, const struct supply_state *supply,
                      const uint16_t risks[KIND_LIMIT])
{
    uint64_t sum = 0;
    for (int kind = 0; kind < rules->kinds; kind++)
        sum += (uint64_t)supply->weight[kind] * risks[kind];
    return sum;
}

/* The risks of one draw, for each kind of tile that it may give. */
struct draw_risks {
    uint16_t taken[KIND_LIMIT]; /* at the cell that was taken */
    uint16_t sum[KIND_LIMIT];   /* over all the landing cells */
};

/* Some narrow turns of one game. */
struct bets {
    const struct turn *turns;
    const struct turn_context *contexts;
    size_t count;
    uint32_t placed[BET_GROUP]; /* which turns */
};

/*
 * An ending is a tile on a landing cell of a bet. Its number is ROOMY x the bet's, plus 1 for the second
 * cell. There is a set of them for each kind of tile; with hints, only one, for the tile that was placed.
 */
struct ending {
    const struct turn *turn;
    const struct turn_context *context;
    int cell, kind;
};

INLINE int count_sets(struct engine engine)
{
    return engine.game == GAME_THREES ? 1 : engine.rules->kinds;
}

INLINE struct ending find_ending(struct engine engine, const struct bets *bets, int set, size_t number)
{
    _Static_assert(ROOMY == 2, "the first and the last landing cell are all of them");
    const uint32_t placed = bets->placed[number / ROOMY], landing = bets->contexts[placed].landing;
    const int first = __builtin_ctz(landing), last = 31 - __builtin_clz(landing);
    return (struct ending){
        &bets->turns[placed], &bets->contexts[placed], first + (int)(number % ROOMY) * (last - first),
        engine.game == GAME_THREES ? (int)engine.rules->tile_kind[bets->turns[placed].tile] : set};
}

/* The endings of one set that leave less room than ROOMY. */
INLINE uint64_t find_risky(struct engine engine, const struct bets *bets, int set)
{
    uint64_t risky = 0;
    for (size_t number = 0; number < ROOMY * bets->count; number += ROOMY) {
        const struct ending first = find_ending(engine, bets, set, number),
                            second = find_ending(engine, bets, set, number + 1);
        const struct board *board = &first.context->board;
        const int least = least_room(engine, board);
        const unsigned partners = find_partners(engine, board, engine.rules->kind_tile[first.kind]);
        const uint64_t at_first = room_after(engine, least, partners, first.cell) < ROOMY,
                       at_second = (room_after(engine, least, partners, second.cell) < ROOMY) &
                                   (second.cell > first.cell);
        risky |= (at_first | at_second << 1) << number;
    }
    return risky;
}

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

/* With hints, the kind that is drawn is not the one that is placed, but the next. */
INLINE void add_risks(struct engine engine, struct ending ending, const struct risks *ahead,
                      struct draw_risks *risks)
{
    const struct rules *rules = engine.rules;
    const uint16_t taken = -(ending.cell == ending.turn->cell);
    if (engine.game == GAME_THREES) {
        const struct risks each = *ahead;
        for (int kind = 0; kind < KIND_LIMIT; kind++) {
            risks->sum[kind] += each.by_kind[kind];
            risks->taken[kind] += each.by_kind[kind] & taken;
        }
        return;
    }
    const struct supply_state *next =
        &rules->supply[rules->supply[ending.context->supply_state].next[ending.kind]];
    const unsigned risk = weigh(rules, next, ahead->by_kind) / next->total;
    risks->sum[ending.kind] += risk;
    risks->taken[ending.kind] += risk & taken;
}

INLINE void find_risks(struct engine engine, const struct bets *bets, struct draw_risks risks[BET_GROUP])
{
    struct board boards[ENDING_LIMIT];
    struct risks ahead[ENDING_LIMIT];
    uint64_t risky[KIND_LIMIT];
    size_t count = 0;
    for (int set = 0; set < count_sets(engine); set++) {
        for (uint64_t left = risky[set] = find_risky(engine, bets, set); left; left &= left - 1) {
            const struct ending ending = find_ending(engine, bets, set, __builtin_ctzll(left));
            copy_with_tile(&boards[count++], &ending.context->board, ending.cell,
                           engine.rules->kind_tile[ending.kind]);
        }
    }
    memset(&boards[count], 0, LOOK_AHEAD_GROUP * sizeof *boards);
    look_ahead(engine.rules, boards, count, ahead);
    const struct risks *next = ahead;
    for (int set = 0; set < count_sets(engine); set++) {
        for (uint64_t left = risky[set]; left; left &= left - 1) {
            const size_t number = __builtin_ctzll(left);
            add_risks(engine, find_ending(engine, bets, set, number), next++, &risks[number / ROOMY]);
        }
    }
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
    tally->bets[stage]++;
    tally->balance[stage][risk]++;
    tally->balance[stage][mean]--;
}

INLINE bool is_finished(struct engine engine, const struct turn *last, const struct turn_context *context)
{
    return least_room(engine, &context->board) == 0 &&
           room_after(engine, 0, find_partners(engine, &context->board, last->tile), last->cell) == 0;
}

struct outcome {
    unsigned risk, mean;
};

/* The bet on one turn of a game whose placements stop at `end`. Its mean is 0 if there is none. */
INLINE struct outcome settle_bet(struct engine engine, const struct turn *turn, const struct turn *end,
                                 const struct turn_context *context, const struct draw_risks *risks)
{
    const struct rules *rules = engine.rules;
    const struct supply_state *supply = &rules->supply[context->supply_state];
    if (engine.game == GAME_THREES)
        supply = &rules->supply[supply->next[rules->tile_kind[turn++->tile]]];
    const uint64_t total = weigh(rules, supply, risks->sum);
    if (!total)
        return (struct outcome){0};
    /* The mean is rounded down and the risk up, so rounding never pays the gambler. */
    const unsigned cells = cells_count(context->landing), mean = total / ((uint64_t)supply->total * cells);
    if (rules->spec.chooser == CHOOSER_RANDOM)
        return (struct outcome){risk_of_next_tile(rules, turn, end, supply, risks->taken), mean};
    /* An adversary's cell is no draw, so the bet is on the tile alone. */
    return (struct outcome){(risk_of_next_tile(rules, turn, end, supply, risks->sum) + cells - 1) / cells,
                            mean};
}

INLINE void count_bets(struct survival_tally *tally, struct engine engine, const struct bets *bets,
                       uint32_t placements)
{
    const struct rules *rules = engine.rules;
    struct draw_risks risks[BET_GROUP];
    memset(risks, 0, bets->count * sizeof *risks);
    find_risks(engine, bets, risks);
    const struct turn *end = bets->turns + placements;
    const bool finished = is_finished(engine, end - 1, &bets->contexts[placements - 1]);
    for (size_t i = 0; i < bets->count; i++) {
        const uint32_t placed = bets->placed[i];
        const struct turn_context *context = &bets->contexts[placed];
        const struct outcome bet = settle_bet(engine, &bets->turns[placed], end, context, &risks[i]);
        /* An unfinished game may have been cut just before it ended, so it pays no winnings. */
        if (!bet.mean || (!finished && bet.risk < bet.mean))
            continue;
        const uint64_t progress = progress_is_score(rules) ? board_score(rules, &context->board, 0) : placed;
        count_bet(tally, progress_stage(progress), bet.risk, bet.mean);
        count_bet(tally, PROGRESS_STAGES + board_max_tile(&context->board), bet.risk, bet.mean);
    }
}

/* Which of up to MASK_BITS turns have a tile that may leave less room than ROOMY. */
INLINE uint64_t find_narrow(struct engine engine, const struct turn *turns,
                            const struct turn_context *contexts, size_t count)
{
    uint64_t crowded = 0, narrow = 0;
#pragma GCC unroll 4
    for (size_t i = count; i--;) {
        /* All landing cells are empty, but in Threes! they are few of those. */
        unsigned empty = engine.game == GAME_THREES ? board_empty_cells(engine.rules, &contexts[i].board)
                                                    : contexts[i].landing;
        for (int taken = 0; taken < ROOMY; taken++)
            empty &= empty - 1;
        crowded = 2 * crowded + !empty;
    }
    for (; crowded; crowded &= crowded - 1) {
        const int i = __builtin_ctzll(crowded);
        /* A player may have seen the tile that a bonus tile put off, so that tile is no longer a draw. */
        const bool draws = engine.game != GAME_THREES || engine.rules->tile_kind[turns[i].tile] >= 0;
        narrow |= (uint64_t)((least_room(engine, &contexts[i].board) < ROOMY) & draws) << i;
    }
    return narrow;
}

INLINE void count_game(struct survival_tally *tally, struct engine engine, const struct log_game *game,
                       const struct turn_context *contexts)
{
    const uint32_t placements = tally_placements(game);
    struct bets bets;
    bets.turns = game->turns;
    bets.contexts = contexts;
    bets.count = 0;
    for (uint32_t first = engine.rules->spec.opening; first < placements; first += MASK_BITS) {
        const size_t count = placements - first < MASK_BITS ? placements - first : MASK_BITS;
        for (uint64_t narrow = find_narrow(engine, game->turns + first, contexts + first, count); narrow;
             narrow &= narrow - 1) {
            bets.placed[bets.count++] = first + __builtin_ctzll(narrow);
            if (bets.count == BET_GROUP) {
                count_bets(tally, engine, &bets, placements);
                bets.count = 0;
            }
        }
    }
    if (bets.count)
        count_bets(tally, engine, &bets, placements);
}

#ifdef HAVE_VECTOR_CODE
AVX2 __attribute__((flatten)) static void count_bets_quickly(struct survival_tally *tally,
                                                             const struct rules *rules,
                                                             const struct log_game *game,
                                                             const struct turn_context *contexts)
{
    if (rules->spec.game == GAME_2048)
        count_game(tally, (struct engine){rules, GAME_2048, true}, game, contexts);
    else if (rules->spec.game == GAME_2584)
        count_game(tally, (struct engine){rules, GAME_2584, true}, game, contexts);
    else
        count_game(tally, (struct engine){rules, GAME_THREES, true}, game, contexts);
}
#endif

void survival_count(struct survival_tally *tally, const struct rules *rules, const struct log_game *game,
                    const struct turn_context *contexts)
{
#ifdef HAVE_VECTOR_CODE
    if (rules->vector) {
        count_bets_quickly(tally, rules, game, contexts);
        return;
    }
#endif
    count_game(tally, (struct engine){rules, rules->spec.game, false}, game, contexts);
}
