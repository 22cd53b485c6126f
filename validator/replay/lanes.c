/*
 * One slide must wait for the last, so a single game leaves the processor mostly idle. Here four games
 * advance in step, two to a register. Nothing in the loop branches on a move: whatever is wrong is gathered
 * in a register and looked at when a game ends, and its lane then takes the next game.
 */
#include "validator/replay/lanes.h"

#include <stdlib.h>

#include "validator/engine/slide_avx2.h"
#include "validator/replay/lanes_batch.h"

#ifdef HAVE_VECTOR_CODE

struct lanes *lanes_new(const struct replay_options *options)
{
    const struct rules *rules = options->rules;
    struct lanes *lanes =
        rules->vector ? calloc(1, sizeof *lanes + (rules->states + 1) * sizeof *lanes->walk) : NULL;
    if (!lanes)
        return NULL;
    lanes->options = *options;
    lanes->dead = rules->states;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const unsigned cells =
            rules->spec.landing == LANDS_ANYWHERE ? rules->all_cells : rules->far_edge[direction];
        for (int cell = 0; cell < BOARD_CELLS; cell++)
            lanes->landing[direction][cell] = cells >> cell & 1 ? 0xFF : 0;
        lanes->has_neighbor[direction] =
            (rules->all_cells & ~rules->far_edge[direction ^ 2]) * 0x0001000100010001ULL;
    }
    for (uint32_t state = 0; state <= lanes->dead; state++) {
        for (int tile = 0; tile < TILE_INDICES; tile++) {
            struct supply supply = {.state = state};
            const bool may_come =
                state != lanes->dead && (supply_is_bonus(rules, tile) || supply_weight(rules, &supply, tile));
            if (may_come)
                supply_take(rules, &supply, tile);
            lanes->walk[state][tile] = may_come ? supply.state : lanes->dead;
            lanes->never |= (uint64_t)(!state && !may_come) << tile;
        }
    }
    return lanes;
}

/*
 * The byte at `offset` of a turn, in all bytes of each half; `pair` picks the first or
 * the second turn of a half.
 */
AVX2_INLINE __m256i spread_field(__m256i turns, int pair, size_t offset)
{
    return _mm256_shuffle_epi8(turns, _mm256_set1_epi8((char)(pair * sizeof(struct turn) + offset)));
}

struct pair_step {
    __m256i merged;
    __m256i changed; /* sums of differences, by half boards */
    __m256i after;   /* the slide, before the tile */
    __m256i missed;  /* not 0 where the tile lands off the landing cells */
    uint32_t landing, partners;
};

/* Plays one turn on the two boards of a register. */
AVX2_INLINE struct pair_step step_pair(enum game game, const struct lanes *lanes, __m256i *boards,
                                       __m256i turns, int pair, size_t low_slide, size_t high_slide)
{
    const struct rules *rules = lanes->options.rules;
    struct pair_step step;
    const __m256i back = _mm256_loadu2_m128i((const void *)rules->from_lines[high_slide],
                                             (const void *)rules->from_lines[low_slide]);
    const __m256i lines =
        _mm256_shuffle_epi8(*boards, _mm256_loadu2_m128i((const void *)rules->to_lines[high_slide],
                                                         (const void *)rules->to_lines[low_slide]));
    const __m256i slid = avx2_slide_lines(game, lines, &step.merged);
    step.after = _mm256_shuffle_epi8(slid, back);
    step.changed = _mm256_sad_epu8(slid, lines);

    __m256i landing = _mm256_and_si256(avx2_is_zero(step.after),
                                       _mm256_loadu2_m128i((const void *)lanes->landing[high_slide],
                                                           (const void *)lanes->landing[low_slide]));
    if (rules->spec.landing == LANDS_MOVED_LINE)
        landing = _mm256_andnot_si256(_mm256_shuffle_epi8(_mm256_cmpeq_epi32(slid, lines), back), landing);
    static const uint8_t cell_numbers[BOARD_CELLS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const __m256i cell = _mm256_cmpeq_epi8(spread_field(turns, pair, offsetof(struct turn, cell)),
                                           avx2_load_twice(cell_numbers));
    const __m256i tile = spread_field(turns, pair, offsetof(struct turn, tile));
    step.missed = _mm256_andnot_si256(landing, cell);
    step.landing = _mm256_movemask_epi8(landing);
    step.partners = _mm256_movemask_epi8(avx2_can_merge(game, step.after, tile));
    *boards = _mm256_or_si256(step.after, _mm256_and_si256(cell, tile));
    return step;
}

/* Each board's largest tile, in the lowest byte of its 64 bits. */
AVX2_INLINE __m256i max_tiles(__m256i first, __m256i second)
{
    __m256i max = _mm256_max_epu8(_mm256_unpacklo_epi64(first, second), _mm256_unpackhi_epi64(first, second));
    max = _mm256_max_epu8(max, _mm256_srli_epi64(max, 32));
    max = _mm256_max_epu8(max, _mm256_srli_epi64(max, 16));
    return _mm256_max_epu8(max, _mm256_srli_epi64(max, 8));
}

/*
 * Four contexts, without their boards, from the masks of lanes 0, 2, 1, 3, as two registers give them, and
 * the states of lanes 0 to 3.
 */
AVX2_INLINE __m256i make_contexts(uint64_t landing, uint64_t helpful, uint64_t states)
{
    static const uint8_t order[32] = {
        0, 1, 8,  9,  OUTSIDE, OUTSIDE, OUTSIDE, OUTSIDE, 4, 5, 12, 13, OUTSIDE, OUTSIDE, OUTSIDE, OUTSIDE,
        2, 3, 10, 11, OUTSIDE, OUTSIDE, OUTSIDE, OUTSIDE, 6, 7, 14, 15, OUTSIDE, OUTSIDE, OUTSIDE, OUTSIDE};
    const __m256i masks = _mm256_shuffle_epi8(
        _mm256_broadcastsi128_si256(_mm_set_epi64x((long long)helpful, (long long)landing)),
        _mm256_loadu_si256((const void *)order));
    return _mm256_or_si256(masks,
                           _mm256_slli_epi64(_mm256_cvtepu16_epi64(_mm_cvtsi64_si128((long long)states)),
                                             8 * offsetof(struct turn_context, supply_state)));
}

AVX2_INLINE void store_contexts(__m256i four, struct turn_context *contexts, const size_t at[LANES])
{
    const __m128i low = _mm256_castsi256_si128(four), high = _mm256_extracti128_si256(four, 1);
    _mm_storel_epi64((void *)&contexts[at[0]], low);
    _mm_storeh_pi((void *)&contexts[at[1]], _mm_castsi128_ps(low));
    _mm_storel_epi64((void *)&contexts[at[2]], high);
    _mm_storeh_pi((void *)&contexts[at[3]], _mm_castsi128_ps(high));
}

AVX2_INLINE __m256i load_turns(const struct turn *turns, const size_t at[LANES])
{
    __m256i each[LANES];
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++)
        each[i] = _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)&turns[at[i]]));
    return _mm256_blend_epi32(_mm256_blend_epi32(each[0], each[1], 0x0C),
                              _mm256_blend_epi32(each[2], each[3], 0xC0), 0xF0);
}

/*
 * Lanes 0 and 2 share one register and lanes 1 and 3 the other, which puts every 64-bit result in lane order.
 */
AVX2_INLINE void advance_as(enum game game, bool audited, bool walked, struct batch *batch, size_t steps)
{
    const struct lanes *lanes = batch->lanes;
    const struct rules *rules = lanes->options.rules;
    struct lane *lane = batch->lane;
    const bool bonuses = game == GAME_THREES && rules->spec.bonus != BONUS_NONE;
    const bool rewarded = game != GAME_THREES || rules->spec.scoring == SCORING_MERGE;
    const __m256i zero = _mm256_setzero_si256(),
                  checked = _mm256_set1_epi64x(lanes->options.check_rewards ? UINT32_MAX : 0);
    const __m256i never = _mm256_set1_epi64x((long long)lanes->never);
    const size_t at[LANES] = {lane[0].at, lane[1].at, lane[2].at, lane[3].at};
    uint64_t state[LANES] = {lane[0].supply_state, lane[1].supply_state, lane[2].supply_state,
                             lane[3].supply_state};
    __m256i even = _mm256_loadu2_m128i((const void *)&lane[2].board, (const void *)&lane[0].board);
    __m256i odd = _mm256_loadu2_m128i((const void *)&lane[3].board, (const void *)&lane[1].board);
    __m256i wrong = zero, rewards = zero, fields = zero;
    struct turn_context *contexts = batch->contexts;

    for (const struct turn *turns = batch->turns, *end = turns + steps; turns < end; turns++, contexts++) {
        const __m256i four = load_turns(turns, at);
        const struct pair_step a =
            step_pair(game, lanes, &even, four, 0, turns[at[0]].slide, turns[at[2]].slide);
        const struct pair_step b =
            step_pair(game, lanes, &odd, four, 1, turns[at[1]].slide, turns[at[3]].slide);
        const __m256i changed = _mm256_or_si256(_mm256_unpacklo_epi64(a.changed, b.changed),
                                                _mm256_unpackhi_epi64(a.changed, b.changed));
        wrong = _mm256_or_si256(wrong, _mm256_or_si256(_mm256_cmpeq_epi64(changed, zero),
                                                       _mm256_packs_epi16(a.missed, b.missed)));
        if (rewarded) {
            const __m256i earned = avx2_rewards(rules, a.merged, b.merged);
            rewards = _mm256_add_epi64(rewards, earned);
            wrong = _mm256_or_si256(wrong, _mm256_and_si256(_mm256_xor_si256(earned, four), checked));
        }
        __m256i seen = zero;
        if (audited) {
            _mm256_storeu2_m128i((void *)&contexts[at[2]].board, (void *)&contexts[at[0]].board, a.after);
            _mm256_storeu2_m128i((void *)&contexts[at[3]].board, (void *)&contexts[at[1]].board, b.after);
            const uint64_t landing = a.landing | (uint64_t)b.landing << 32;
            seen =
                make_contexts(landing, landing & lanes_beside(lanes, a.partners | (uint64_t)b.partners << 32),
                              walked ? state[0] | state[1] << 16 | state[2] << 32 | state[3] << 48 : 0);
        }
        if (bonuses)
            seen = _mm256_or_si256(seen, _mm256_srli_epi64(_mm256_slli_epi64(max_tiles(a.after, b.after), 56),
                                                           56 - 8 * offsetof(struct turn_context, max_tile)));
        fields = _mm256_or_si256(fields, four);
        if (audited || bonuses)
            store_contexts(seen, contexts, at);
#pragma GCC unroll 4
        for (int i = 0; walked && i < LANES; i++)
            state[i] = lanes->walk[state[i]][turns[at[i]].tile];
        if (!walked) {
            const __m256i tile = _mm256_srli_epi64(_mm256_slli_epi64(four, 8), 56);
            wrong = _mm256_or_si256(wrong, _mm256_slli_epi64(_mm256_srlv_epi64(never, tile), 63));
        }
    }

    uint64_t wrongs[LANES], earned[LANES];
    struct turn any[LANES];
    _mm256_storeu_si256((void *)any, fields);
    _mm256_storeu_si256((void *)wrongs, wrong);
    _mm256_storeu_si256((void *)earned, rewards);
    _mm256_storeu2_m128i((void *)&lane[2].board, (void *)&lane[0].board, even);
    _mm256_storeu2_m128i((void *)&lane[3].board, (void *)&lane[1].board, odd);
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        lane[i].at += steps;
        lane[i].supply_state = state[i];
        lane[i].rewards += earned[i];
        lane[i].wrong |= wrongs[i] != 0;
        lane[i].had_bonus |= bonuses && any[i].tile >= BONUS_FIRST_TILE;
    }
}

/* Threes! nearly always has a bag. The other games nearly always have odds, whose one state needs no walk. */
AVX2_INLINE void advance_game(enum game game, struct batch *batch, size_t steps, bool audited)
{
    if (game == GAME_THREES || batch->lanes->dead > 1)
        audited ? advance_as(game, true, true, batch, steps) : advance_as(game, false, true, batch, steps);
    else
        audited ? advance_as(game, true, false, batch, steps) : advance_as(game, false, false, batch, steps);
}

AVX2 static void advance(struct batch *batch, size_t steps, bool audited)
{
#ifdef __x86_64__
    if (batch->lanes->options.rules->avx512) {
        lanes_advance_wide(batch, steps, audited);
        return;
    }
#endif
    const enum game game = batch->lanes->options.rules->spec.game;
    if (game == GAME_2048)
        advance_game(GAME_2048, batch, steps, audited);
    else if (game == GAME_2584)
        advance_game(GAME_2584, batch, steps, audited);
    else
        advance_game(GAME_THREES, batch, steps, audited);
}

/* Plays the opening. False unless the game is that, and then only whole turns. */
AVX2 static bool start_game(struct batch *batch, struct lane *lane, struct lane_game *entry)
{
    const struct lanes *lanes = batch->lanes;
    const struct log_game *game = &entry->game;
    const uint32_t opening = lanes->options.rules->spec.opening;
    if (game->syntax || game->has_wrong_step || game->lone_turns != opening ||
        (game->rewarded_placement && lanes->options.check_rewards))
        return false;
    const size_t first = game->turns - batch->turns;
    *lane = (struct lane){.at = first + opening, .end = first + game->turn_count};
    unsigned empty = lanes->options.rules->all_cells, state = 0;
    for (uint32_t i = 0; i < opening; i++) {
        const struct turn turn = game->turns[i];
        if (turn.slide != NO_SLIDE || !(empty >> turn.cell & 1))
            return false;
        batch->contexts[first + i] = (struct turn_context){.landing = empty, .supply_state = state};
        lane->board.cell[turn.cell] = turn.tile;
        lane->had_bonus |= supply_is_bonus(lanes->options.rules, turn.tile);
        empty ^= 1U << turn.cell;
        state = lanes->walk[state][turn.tile];
    }
    lane->supply_state = state;
    lane->game = entry;
    return true;
}

AVX2 static bool bonuses_are_legal(const struct rules *rules, const struct log_game *game,
                                   const struct turn_context *contexts)
{
    for (struct supply supply = {0}; supply.placed < game->turn_count; supply.placed++) {
        const int tile = game->turns[supply.placed].tile, max_tile = contexts[supply.placed].max_tile;
        if (tile < BONUS_FIRST_TILE)
            continue;
        if (!supply_bonus_allowed(rules, &supply, max_tile) || tile > supply_top_bonus(max_tile))
            return false;
        supply.bonuses++;
    }
    return true;
}

AVX2 static bool hints_are_kept(const struct log_game *game)
{
    unsigned differ = 0;
    for (uint32_t i = 1; i < game->turn_count; i++)
        differ |= game->turns[i - 1].hint ^ supply_hint(game->turns[i].tile);
    return !differ;
}

AVX2 static void finish_game(const struct batch *batch, struct lane *lane)
{
    const struct replay_options *options = &batch->lanes->options;
    const struct rules *rules = options->rules;
    struct lane_game *entry = lane->game;
    const struct log_game *game = &entry->game;
    lane->game = NULL;
    entry->passed = !lane->wrong && lane->supply_state != batch->lanes->dead &&
                    (!lane->had_bonus ||
                     bonuses_are_legal(rules, game, batch->contexts + (game->turns - batch->turns))) &&
                    (game->turns[0].hint == NO_HINT || hints_are_kept(game)) &&
                    (options->partial || !board_legal_slides(rules, &lane->board));
    if (entry->passed) {
        const struct position end = {.board = lane->board,
                                     .rewards = lane->rewards,
                                     .moves = log_game_moves(game),
                                     .supply.placed = game->turn_count};
        entry->outcome = replay_outcome(rules, &end);
    }
}

AVX2 static void replay_whole_turns(const struct lanes *lanes, struct lane_game *games, size_t count,
                                    const struct turn *turns, struct turn_context *contexts, bool audited)
{
    struct batch batch = {.lanes = lanes, .turns = turns, .contexts = contexts};
    const struct lane *const lanes_end = batch.lane + (lanes->options.rules->avx512 ? WIDE_LANES : LANES);
    for (size_t next = 0;;) {
        struct lane *soonest = NULL;
        for (struct lane *lane = batch.lane; lane < lanes_end; lane++) {
            for (; !lane->game && next < count; next++)
                games[next].passed = start_game(&batch, lane, &games[next]);
            if (lane->game && (!soonest || lane->end - lane->at < soonest->end - soonest->at))
                soonest = lane;
        }
        if (!soonest)
            return;
        /* An idle lane shadows a busy one, and so writes just what that one writes. */
        for (struct lane *lane = batch.lane; next == count && lane < lanes_end; lane++) {
            if (!lane->game) {
                *lane = *soonest;
                lane->game = NULL;
            }
        }
        advance(&batch, soonest->end - soonest->at, audited);
        finish_game(&batch, soonest);
    }
}

/* Adds a game's last slide to the outcome of the turns before it. False if that slide is a fault. */
static bool add_last_slide(const struct replay_options *options, struct lane_game *entry)
{
    const struct turn *last = &entry->game.turns[entry->game.turn_count - 1];
    struct board board = entry->game.before_last_slide;
    uint32_t reward;
    if (!board_slide(options->rules, &board, last->slide, &reward) ||
        (options->check_rewards && reward != last->reward))
        return false;
    entry->outcome.score = board_score(options->rules, &board, entry->outcome.score + reward);
    entry->outcome.slides++;
    entry->outcome.max_tile = board_max_tile(&board);
    return true;
}

/* Most games in logs of boards end with a slide, which is not a whole turn. That slide is replayed apart. */
void lanes_replay(const struct lanes *lanes, struct lane_game *games, size_t count, const struct turn *turns,
                  struct turn_context *contexts, bool audited)
{
    const size_t with_boards = count && games->game.has_boards && lanes->options.partial ? count : 0;
    for (struct lane_game *entry = games; entry < games + with_boards; entry++) {
        struct log_game *game = &entry->game;
        entry->cut =
            !game->has_wrong_step && game->turn_count && game->turns[game->turn_count - 1].cell == NO_CELL;
        game->turn_count -= entry->cut;
        game->lone_turns -= entry->cut;
    }
    replay_whole_turns(lanes, games, count, turns, contexts, audited);
    for (struct lane_game *entry = games; entry < games + with_boards; entry++) {
        entry->game.turn_count += entry->cut;
        entry->game.lone_turns += entry->cut;
        entry->passed = entry->passed && (!entry->cut || add_last_slide(&lanes->options, entry));
    }
}

#else

struct lanes *lanes_new(const struct replay_options *options)
{
    (void)options;
    return NULL;
}

void lanes_replay(const struct lanes *lanes, struct lane_game *games, size_t count, const struct turn *turns,
                  struct turn_context *contexts, bool audited)
{
    (void)lanes, (void)turns, (void)contexts, (void)audited;
    for (size_t i = 0; i < count; i++)
        games[i].passed = false;
}

#endif
