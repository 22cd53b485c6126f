/* advance_as of lanes.c for eight lanes: the even ones in one register, and the odd ones in another. */
#include "validator/engine/slide_avx512.h"
#include "validator/replay/lanes_batch.h"

#ifdef __x86_64__

struct group_step {
    __m512i merged;
    __m512i changed; /* sums of differences, by half boards */
    __m512i after;   /* the slide, before the tile */
    uint64_t missed; /* the tiles that land off the landing cells */
    uint64_t landing, helpful;
};

AVX512_INLINE __m512i spread_field(__m512i turns, int odd, size_t offset)
{
    return _mm512_shuffle_epi8(turns, avx512_bytes((int)(odd * sizeof(struct turn) + offset)));
}

/* Plays one turn on the four boards of a register. */
AVX512_INLINE struct group_step step_group(enum game game, const struct lanes *lanes, __m512i *boards,
                                           __m512i turns, int odd)
{
    const struct rules *rules = lanes->options.rules;
    const __m512i cell_numbers = avx512_byte_numbers() & _mm512_set1_epi8(BOARD_CELLS - 1);
    /* Each table by direction and cell fills one register. */
    const __m512i row =
        _mm512_slli_epi16(spread_field(turns, odd, offsetof(struct turn, slide)), 4) | cell_numbers;
    const __m512i back = _mm512_permutexvar_epi8(row, _mm512_loadu_si512(rules->from_lines));
    const __m512i lines =
        _mm512_shuffle_epi8(*boards, _mm512_permutexvar_epi8(row, _mm512_loadu_si512(rules->to_lines)));
    struct group_step step;
    const __m512i slid = avx512_slide_lines(game, lines, &step.merged);
    step.after = _mm512_shuffle_epi8(slid, back);
    step.changed = _mm512_sad_epu8(slid, lines);

    __m512i allowed = _mm512_permutexvar_epi8(row, _mm512_loadu_si512(lanes->landing));
    if (rules->spec.landing == LANDS_MOVED_LINE)
        allowed &= _mm512_shuffle_epi8(_mm512_movm_epi32(_mm512_cmpneq_epi32_mask(slid, lines)), back);
    step.landing = _mm512_cmpeq_epi8_mask(step.after | ~allowed, _mm512_setzero_si512());
    const __mmask64 cell =
        _mm512_cmpeq_epi8_mask(spread_field(turns, odd, offsetof(struct turn, cell)), cell_numbers);
    const __m512i tile = spread_field(turns, odd, offsetof(struct turn, tile));
    step.missed = cell & ~step.landing;
    step.helpful = step.landing & lanes_beside(lanes, avx512_can_merge(game, step.after, tile));
    *boards = _mm512_mask_mov_epi8(step.after, cell, tile);
    return step;
}

/* As avx2_rewards. */
AVX512_INLINE __m512i sum_rewards(const struct rules *rules, __m512i even, __m512i odd)
{
    const __m512i two_bytes = _mm512_set1_epi32(0xFFFF), zero = _mm512_setzero_si512();
    const __m512i tiles = _mm512_packus_epi32((even | _mm512_srli_epi32(even, 16)) & two_bytes,
                                              (odd | _mm512_srli_epi32(odd, 16)) & two_bytes);
    const __m512i index = _mm512_sub_epi8(tiles, avx512_bytes(1));
    __m512i sum = zero;
#pragma GCC unroll 3
    for (int byte = 2; byte >= 0; byte--) {
        const __m512i table =
            _mm512_zextsi256_si512(_mm256_loadu_si256((const void *)rules->reward_bytes[byte]));
        sum = _mm512_slli_epi64(sum, 8) + _mm512_sad_epu8(_mm512_permutexvar_epi8(index, table), zero);
    }
    return sum;
}

/* Each board's largest tile, where a context has it. */
AVX512_INLINE __m512i max_tiles(__m512i even, __m512i odd)
{
    __m512i max = _mm512_max_epu8(_mm512_unpacklo_epi64(even, odd), _mm512_unpackhi_epi64(even, odd));
    max = _mm512_max_epu8(max, _mm512_slli_epi64(max, 32));
    max = _mm512_max_epu8(max, _mm512_slli_epi64(max, 16));
    max = _mm512_max_epu8(max, _mm512_slli_epi64(max, 8));
    return _mm512_slli_epi64(_mm512_srli_epi64(max, 56), 8 * offsetof(struct turn_context, max_tile));
}

/* Eight contexts with only their two masks. */
AVX512_INLINE __m512i make_contexts(const struct group_step *even, const struct group_step *odd)
{
    static const uint16_t order[WIDE_LANES][4] = {{0, 4}, {8, 12},  {1, 5}, {9, 13},
                                                  {2, 6}, {10, 14}, {3, 7}, {11, 15}};
    const __m256i masks = _mm256_setr_epi64x((long long)even->landing, (long long)even->helpful,
                                             (long long)odd->landing, (long long)odd->helpful);
    return _mm512_maskz_permutexvar_epi16(0x33333333, _mm512_loadu_si512(order),
                                          _mm512_castsi256_si512(masks));
}

AVX512_INLINE void store_boards(__m512i boards, struct turn_context *const *to)
{
    _mm_storeu_si128((void *)&to[0]->board, _mm512_castsi512_si128(boards));
    _mm_storeu_si128((void *)&to[2]->board, _mm512_extracti32x4_epi32(boards, 1));
    _mm_storeu_si128((void *)&to[4]->board, _mm512_extracti32x4_epi32(boards, 2));
    _mm_storeu_si128((void *)&to[6]->board, _mm512_extracti32x4_epi32(boards, 3));
}

AVX512_INLINE void store_contexts(__m512i heads, __m512i even, __m512i odd, struct turn_context *contexts,
                                  const size_t at[WIDE_LANES])
{
    struct turn_context *to[WIDE_LANES];
#pragma GCC unroll 8
    for (int i = 0; i < WIDE_LANES; i++)
        to[i] = &contexts[at[i]];
    uint64_t each[WIDE_LANES];
    _mm512_storeu_si512(each, heads);
    __asm__("" : "+m"(each)); /* to load each is quicker than to take it from the register */
    store_boards(even, to);
    store_boards(odd, to + 1);
#pragma GCC unroll 8
    for (int i = 0; i < WIDE_LANES; i++)
        memcpy(to[i], &each[i], sizeof *each);
}

AVX512_INLINE __m512i load_boards(const struct lane *lane)
{
    return _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu2_m128i((const void *)&lane[2].board,
                                                                         (const void *)&lane[0].board)),
                              _mm256_loadu2_m128i((const void *)&lane[6].board, (const void *)&lane[4].board),
                              1);
}

AVX512_INLINE __m512i load_turns(const struct turn *turns, const size_t at[WIDE_LANES])
{
    __m512i eight = _mm512_setzero_si512();
#pragma GCC unroll 8
    for (int i = 0; i < WIDE_LANES; i++)
        eight = _mm512_mask_broadcastq_epi64(eight, 1 << i, _mm_loadl_epi64((const void *)&turns[at[i]]));
    return eight;
}

AVX512_INLINE long long pack_states(const size_t *four)
{
    return (long long)(four[0] | four[1] << 16 | four[2] << 32 | four[3] << 48);
}

AVX512_INLINE void advance_as(enum game game, bool walked, struct batch *batch, size_t steps, bool audited)
{
    const struct lanes *lanes = batch->lanes;
    const struct rules *rules = lanes->options.rules;
    struct lane *lane = batch->lane;
    const bool bonuses = game == GAME_THREES && rules->spec.bonus != BONUS_NONE;
    const bool rewarded = game != GAME_THREES || rules->spec.scoring == SCORING_MERGE;
    const __m512i zero = _mm512_setzero_si512(), never = _mm512_set1_epi64((long long)lanes->never);
    const __m512i checked = _mm512_set1_epi64(lanes->options.check_rewards ? UINT32_MAX : 0);
    size_t at[WIDE_LANES], state[WIDE_LANES];
#pragma GCC unroll 8
    for (int i = 0; i < WIDE_LANES; i++) {
        at[i] = lane[i].at;
        state[i] = lane[i].supply_state;
    }
    __m512i even = load_boards(lane), odd = load_boards(lane + 1);
    __m512i wrong = zero, rewards = zero, fields = zero, least_change = ~zero;
    uint64_t missed[2] = {0, 0};
    struct turn_context *contexts = batch->contexts;

    for (const struct turn *turns = batch->turns, *end = turns + steps; turns < end; turns++, contexts++) {
        const __m512i eight = load_turns(turns, at);
        const struct group_step a = step_group(game, lanes, &even, eight, 0),
                                b = step_group(game, lanes, &odd, eight, 1);
        least_change = _mm512_min_epu64(least_change, _mm512_unpacklo_epi64(a.changed, b.changed) |
                                                          _mm512_unpackhi_epi64(a.changed, b.changed));
        missed[0] |= a.missed;
        missed[1] |= b.missed;
        fields |= eight;
        if (rewarded) {
            const __m512i earned = sum_rewards(rules, a.merged, b.merged);
            rewards += earned;
            wrong |= (earned ^ eight) & checked;
        }
        if (audited || bonuses) {
            __m512i heads = make_contexts(&a, &b) | (bonuses ? max_tiles(a.after, b.after) : zero);
            if (walked)
                heads |= _mm512_slli_epi64(
                    _mm512_cvtepu16_epi64(_mm_set_epi64x(pack_states(state + 4), pack_states(state))),
                    8 * offsetof(struct turn_context, supply_state));
            store_contexts(heads, a.after, b.after, contexts, at);
        }
#pragma GCC unroll 8
        for (int i = 0; walked && i < WIDE_LANES; i++)
            state[i] = lanes->walk[state[i]][turns[at[i]].tile];
        if (!walked)
            wrong |= _mm512_slli_epi64(
                _mm512_srlv_epi64(never, _mm512_srli_epi64(_mm512_slli_epi64(eight, 8), 56)), 63);
    }

    const unsigned wrongs =
        _mm512_test_epi64_mask(wrong, wrong) | _mm512_cmpeq_epi64_mask(least_change, zero);
    uint64_t earned[WIDE_LANES];
    struct turn any[WIDE_LANES];
    struct board boards[2][WIDE_LANES / 2];
    _mm512_storeu_si512(earned, rewards);
    _mm512_storeu_si512(any, fields);
    _mm512_storeu_si512(boards[0], even);
    _mm512_storeu_si512(boards[1], odd);
#pragma GCC unroll 8
    for (int i = 0; i < WIDE_LANES; i++) {
        lane[i].board = boards[i % 2][i / 2];
        lane[i].at += steps;
        lane[i].supply_state = state[i];
        lane[i].rewards += earned[i];
        lane[i].wrong |= ((wrongs >> i & 1) | (uint16_t)(missed[i % 2] >> i / 2 * BOARD_CELLS)) != 0;
        lane[i].had_bonus |= bonuses && any[i].tile >= BONUS_FIRST_TILE;
    }
}

AVX512 void lanes_advance_wide(struct batch *batch, size_t steps, bool audited)
{
    const enum game game = batch->lanes->options.rules->spec.game;
    const bool walked = batch->lanes->dead > 1;
    if (game == GAME_THREES)
        advance_as(GAME_THREES, true, batch, steps, audited);
    else if (game == GAME_2048)
        walked ? advance_as(GAME_2048, true, batch, steps, audited)
               : advance_as(GAME_2048, false, batch, steps, audited);
    else
        walked ? advance_as(GAME_2584, true, batch, steps, audited)
               : advance_as(GAME_2584, false, batch, steps, audited);
}

#endif
