#include "validator/audit/survival.h"

#include "validator/audit/tally.h"
#include "validator/engine/slide_avx2.h"

#define INLINE __attribute__((always_inline)) static inline

/*
 * A board's room is its empty cells plus its pairs of neighbours that can merge. With no room the game is
 * over, and the risk is 1. With a room of 1, the risk comes from looking one turn ahead. With more it is 0.
 * Wider limits cost more time, and found fewer chosen logs.
 */
enum {
    ROOMY = 2,
    NARROW_RISK = RISK_SCALE / 6, /* of a room of 1, where the look ahead ends */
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
    int pairs = 0;
    for (int direction = UP; direction <= RIGHT; direction++) {
        const uint8_t *cells = engine.rules->to_lines[direction];
        for (int i = 1; i < BOARD_CELLS; i++)
            pairs += i % BOARD_SIDE && cells[i] != OUTSIDE &&
                     game_merge(engine.game, board->cell[cells[i - 1]], board->cell[cells[i]]);
    }
    return pairs;
}

/* The cells whose tiles can merge with this one. */
INLINE unsigned find_partners(struct engine engine, const struct board *board, int tile)
{
#ifdef HAVE_VECTOR_CODE
    if (engine.vector)
        return find_partners_quickly(engine, board, tile);
#endif
    unsigned cells = 0;
    for (int cell = 0; cell < engine.rules->cells; cell++)
        cells |= (unsigned)(game_merge(engine.game, board->cell[cell], tile) != 0) << cell;
    return cells;
}

/* The room that is left if the next tile can merge with nothing. It is exact only below ROOMY. */
INLINE int least_room(struct engine engine, const struct board *board)
{
    const int empty = cells_count(board_empty_cells(engine.rules, board)) - 1;
    return empty >= ROOMY ? empty : empty + count_pairs(engine, board);
}

INLINE int room_after(struct engine engine, int least, unsigned partners, int cell)
{
    return least + cells_count(partners & engine.rules->neighbors[cell]);
}

INLINE unsigned risk_of(int room)
{
    return room == 0 ? RISK_SCALE : room < ROOMY ? NARROW_RISK : 0;
}

/* The risk of a board on which the player is to slide, for each kind of tile that may follow. */
INLINE void look_ahead(struct engine engine, const struct board *board, unsigned risks[KIND_LIMIT])
{
    const struct rules *rules = engine.rules;
    struct slides slides;
    board_slide_all(rules, board, &slides);
    unsigned best[KIND_LIMIT], sum[KIND_LIMIT] = {0};
    for (int kind = 0; kind < KIND_LIMIT; kind++)
        best[kind] = RISK_SCALE;
    for (unsigned legal = slides.legal; legal; legal &= legal - 1) {
        const int slide = cells_select(legal, 0);
        const struct board *after = &slides.after[slide];
        const int least = least_room(engine, after);
        if (least >= ROOMY) {
            memset(best, 0, sizeof best);
            continue;
        }
        const unsigned landing = board_landing_cells(rules, board, after, slide);
        for (int kind = 0; kind < rules->kinds; kind++) {
            const unsigned partners = find_partners(engine, after, rules->kind_tile[kind]);
            unsigned risk = 0;
            for (unsigned cells = landing; cells; cells &= cells - 1)
                risk += risk_of(room_after(engine, least, partners, cells_select(cells, 0)));
            risk /= cells_count(landing);
            best[kind] = risk < best[kind] ? risk : best[kind];
            sum[kind] += risk;
        }
    }
    /* Halfway between a player who takes the safest slide and one who takes any. */
    for (int kind = 0; kind < rules->kinds; kind++)
        risks[kind] = (best[kind] + sum[kind] / cells_count(slides.legal)) / 2;
}

/* What the risks of all kinds come to, times supply->total. */
INLINE uint64_t weigh(const struct rules *rules, const struct supply_state *supply,
                      const unsigned risks[KIND_LIMIT])
{
    uint64_t sum = 0;
    for (int kind = 0; kind < rules->kinds; kind++)
        sum += (uint64_t)supply->weight[kind] * risks[kind];
    return sum;
}

/* The risks of one draw, for each kind of tile that it may give. */
struct draw_risks {
    unsigned taken[KIND_LIMIT]; /* at the cell that was taken */
    unsigned sum[KIND_LIMIT];   /* over all the landing cells */
};

/* Adds the risks of placing a tile of kind `placed`. With hints, the kind that is drawn is the next one. */
INLINE void add_risks(struct engine engine, const struct turn_context *context, int least, int placed,
                      int taken_cell, struct draw_risks *risks)
{
    const struct rules *rules = engine.rules;
    const unsigned partners = find_partners(engine, &context->board, rules->kind_tile[placed]);
    const struct supply_state *next = &rules->supply[rules->supply[context->supply_state].next[placed]];
    for (unsigned cells = context->landing; cells; cells &= cells - 1) {
        const int cell = cells_select(cells, 0), room = room_after(engine, least, partners, cell);
        if (room >= ROOMY)
            continue;
        unsigned ahead[KIND_LIMIT];
        if (room) {
            struct board board = context->board;
            board.cell[cell] = rules->kind_tile[placed];
            look_ahead(engine, &board, ahead);
        }
        const bool hints = engine.game == GAME_THREES;
        for (int kind = hints ? 0 : placed; kind < (hints ? rules->kinds : placed + 1); kind++) {
            const unsigned risk = !room   ? RISK_SCALE
                                  : hints ? ahead[kind]
                                          : weigh(rules, next, ahead) / next->total;
            risks->sum[kind] += risk;
            risks->taken[kind] += cell == taken_cell ? risk : 0;
        }
    }
}

/* The risk of the first ordinary tile from `turn` on. If the log does not show one, the worst is assumed. */
INLINE unsigned risk_of_next_tile(const struct rules *rules, const struct turn *turn, const struct turn *end,
                                  const struct supply_state *supply, const unsigned risks[KIND_LIMIT])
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
                                 const struct turn_context *context, int least)
{
    const struct rules *rules = engine.rules;
    const struct supply_state *supply = &rules->supply[context->supply_state];
    struct draw_risks risks = {0};
    if (engine.game == GAME_THREES) {
        /* A player may have seen the tile that a bonus tile put off, so that tile is no longer a draw. */
        if (supply_is_bonus(rules, turn->tile))
            return (struct outcome){0};
        const int placed = (int)rules->tile_kind[turn->tile];
        add_risks(engine, context, least, placed, turn->cell, &risks);
        supply = &rules->supply[supply->next[placed]];
        turn++;
    } else {
        for (int kind = 0; kind < rules->kinds; kind++)
            add_risks(engine, context, least, kind, turn->cell, &risks);
    }
    const uint64_t total = weigh(rules, supply, risks.sum);
    if (!total)
        return (struct outcome){0};
    /* The mean is rounded down and the risk up, so rounding never pays the gambler. */
    const unsigned cells = cells_count(context->landing), mean = total / ((uint64_t)supply->total * cells);
    if (rules->spec.chooser == CHOOSER_RANDOM)
        return (struct outcome){risk_of_next_tile(rules, turn, end, supply, risks.taken), mean};
    /* An adversary's cell is no draw, so the bet is on the tile alone. */
    return (struct outcome){(risk_of_next_tile(rules, turn, end, supply, risks.sum) + cells - 1) / cells,
                            mean};
}

/* The first context from this one on whose tile may leave less room than ROOMY, or `end`. */
INLINE const struct turn_context *next_narrow(struct engine engine, const struct turn_context *context,
                                              const struct turn_context *end)
{
    for (; context < end; context++) {
        /* Most turns stop here, since all landing cells are empty. */
        if (engine.game != GAME_THREES && __builtin_expect(cells_count(context->landing) > ROOMY, 1))
            continue;
        if (__builtin_expect(least_room(engine, &context->board) < ROOMY, 0))
            break;
    }
    return context;
}

INLINE void count_game(struct survival_tally *tally, struct engine engine, const struct log_game *game,
                       const struct turn_context *contexts)
{
    const struct rules *rules = engine.rules;
    const uint32_t placements = tally_placements(game);
    if (placements <= (uint32_t)rules->spec.opening)
        return;
    const struct turn *end = game->turns + placements;
    const bool finished = is_finished(engine, end - 1, &contexts[placements - 1]);
    const struct turn_context *context = contexts + rules->spec.opening,
                              *contexts_end = contexts + placements;
    for (; (context = next_narrow(engine, context, contexts_end)) < contexts_end; context++) {
        const int least = least_room(engine, &context->board);
        const size_t placed = context - contexts;
        const struct outcome bet = settle_bet(engine, game->turns + placed, end, context, least);
        /* An unfinished game may have been cut just before it ended, so it pays no winnings. */
        if (!bet.mean || (!finished && bet.risk < bet.mean))
            continue;
        const uint64_t progress = progress_is_score(rules) ? board_score(rules, &context->board, 0) : placed;
        count_bet(tally, progress_stage(progress), bet.risk, bet.mean);
        count_bet(tally, PROGRESS_STAGES + board_max_tile(&context->board), bet.risk, bet.mean);
    }
}

#ifdef HAVE_VECTOR_CODE
AVX2 __attribute__((flatten)) static void count_game_quickly(struct survival_tally *tally,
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
        count_game_quickly(tally, rules, game, contexts);
        return;
    }
#endif
    count_game(tally, (struct engine){rules, rules->spec.game, false}, game, contexts);
}
