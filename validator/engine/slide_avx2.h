/*
 * game_slide_line for eight lines at once: two boards in one AVX2 register, a line in each 32-bit lane with
 * the wall at its lowest byte. Call these only where rules->vector is set.
 * tests/validator/engine/test_engine.c holds them to the plain rules on every possible line.
 *
 * Pass `game` as a constant, so that each game gets its own straight code.
 */
#pragma once

#include "validator/engine/rules.h"

#ifdef HAVE_VECTOR_CODE

#ifdef __x86_64__
#include <immintrin.h>
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#include "validator/engine/avx2_wasm.h"
#define AVX2
#endif

#define AVX2_INLINE AVX2 __attribute__((always_inline)) static inline

AVX2_INLINE __m256i avx2_load_twice(const void *sixteen_bytes)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(sixteen_bytes));
}

/* GCC 12 builds a constant that it can see through anew in every round of a loop, with three instructions. */
AVX2_INLINE __m256i avx2_constant(__m256i value)
{
#ifdef __x86_64__
    __asm__("" : "+x"(value));
#endif
    return value;
}

AVX2_INLINE __m256i avx2_bytes(int value)
{
    return avx2_constant(_mm256_set1_epi8((char)value));
}

AVX2_INLINE __m256i avx2_is_zero(__m256i bytes)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_setzero_si256());
}

/* 0xFF in each byte where game_merge is not 0. */
AVX2_INLINE __m256i avx2_can_merge(enum game game, __m256i a, __m256i b)
{
    const __m256i low = _mm256_min_epu8(a, b), high = _mm256_max_epu8(a, b), one = _mm256_set1_epi8(1);
    __m256i match;
    if (game == GAME_2048) {
        match = _mm256_cmpeq_epi8(a, b);
    } else if (game == GAME_2584) {
        /* The partner of a tile is the one below it, and of a 1 a 1. */
        match = _mm256_cmpeq_epi8(low, _mm256_max_epu8(_mm256_subs_epu8(high, one), one));
    } else {
        /* The partner of a 2 is a 1, a 1 is the higher of no pair, and from 3 up a tile is its own. */
        const __m256i small = _mm256_cmpgt_epi8(_mm256_set1_epi8(3), high);
        match = _mm256_cmpeq_epi8(low, _mm256_add_epi8(high, small));
    }
    match = _mm256_and_si256(match, _mm256_cmpgt_epi8(_mm256_set1_epi8((char)game_top_tile(game)), high));
    return game == GAME_2584 ? match : _mm256_andnot_si256(avx2_is_zero(low), match);
}

/* For each line, the shuffle in `table` whose number has a bit for each of the line's first three flags. */
AVX2_INLINE __m256i avx2_pick_shuffle(__m256i flags, __m256i table)
{
    __m256i code = _mm256_and_si256(flags, _mm256_set1_epi32(0x040201));
    code = _mm256_or_si256(_mm256_or_si256(code, _mm256_srli_epi32(code, 8)), _mm256_srli_epi32(code, 16));
    const __m256i line_starts =
        _mm256_setr_epi32(0, 0x04040404, 0x08080808, 0x0C0C0C0C, 0, 0x04040404, 0x08080808, 0x0C0C0C0C);
    return _mm256_or_si256(_mm256_permutevar8x32_epi32(table, code), line_starts);
}

/* A line's shuffle: which of its cells stay, from the wall. */
#define KEEP(a, b, c, d) (int)((a) | (b) << 8 | (c) << 16 | (unsigned)(d) << 24)
#define KEEP3(a, b, c) KEEP(a, b, c, OUTSIDE)
#define KEEP2(a, b) KEEP3(a, b, OUTSIDE)

/* Tables of them, by which cells are empty and by which can merge with the next. */
#define CLOSE_GAPS                                                                                           \
    _mm256_setr_epi32(KEEP(0, 1, 2, 3), KEEP3(1, 2, 3), KEEP3(0, 2, 3), KEEP2(2, 3), KEEP3(0, 1, 3),         \
                      KEEP2(1, 3), KEEP2(0, 3), KEEP2(3, OUTSIDE))
#define DROP_PARTNERS                                                                                        \
    _mm256_setr_epi32(KEEP(0, 1, 2, 3), KEEP3(0, 2, 3), KEEP3(0, 1, 3), KEEP3(0, 2, 3), KEEP3(0, 1, 2),      \
                      KEEP2(0, 2), KEEP3(0, 1, 3), KEEP2(0, 2))

/* Returns the lines after the slide. *merged has the tiles that merges made, and 0 elsewhere. */
AVX2_INLINE __m256i avx2_slide_lines(enum game game, __m256i lines, __m256i *merged)
{
    if (game != GAME_THREES)
        lines = _mm256_shuffle_epi8(lines, avx2_pick_shuffle(avx2_is_zero(lines), CLOSE_GAPS));
    const __m256i behind = _mm256_srli_epi32(lines, 8);
    const __m256i merges = avx2_can_merge(game, lines, behind);
    /* In every game a merge makes the tile above the larger of the two; subtracting a flag adds 1. */
    const __m256i taken = _mm256_sub_epi8(_mm256_max_epu8(lines, behind), merges);

    if (game == GAME_THREES) {
        const __m256i open = _mm256_or_si256(merges, avx2_is_zero(lines));
        const __m256i below = _mm256_add_epi32(open, _mm256_set1_epi32(-1));
        const __m256i staying = _mm256_andnot_si256(open, below);
        const __m256i shifting = _mm256_slli_epi32(_mm256_xor_si256(staying, _mm256_set1_epi32(-1)), 8);
        const __m256i after = _mm256_blendv_epi8(_mm256_blendv_epi8(taken, lines, staying), behind, shifting);
        *merged = _mm256_andnot_si256(shifting, _mm256_and_si256(taken, merges));
        return after;
    }
    const __m256i shuffle = avx2_pick_shuffle(merges, DROP_PARTNERS);
    const __m256i made = _mm256_and_si256(taken, merges);
    *merged = _mm256_shuffle_epi8(made, shuffle);
    return _mm256_shuffle_epi8(_mm256_max_epu8(lines, made), shuffle);
}

/*
 * The rewards of four boards, 64 bits each: the low halves of `first` and `second`, then their high halves.
 */
AVX2_INLINE __m256i avx2_rewards(const struct rules *rules, __m256i first, __m256i second)
{
    /* A merge in a line's third cell is its only one, so each line folds into two bytes. */
    const __m256i two_bytes = _mm256_set1_epi32(0xFFFF);
    first = _mm256_and_si256(_mm256_or_si256(first, _mm256_srli_epi32(first, 16)), two_bytes);
    second = _mm256_and_si256(_mm256_or_si256(second, _mm256_srli_epi32(second, 16)), two_bytes);
    const __m256i index = _mm256_sub_epi8(_mm256_packus_epi32(first, second), _mm256_set1_epi8(1));
    /*
     * A shuffle gives 0 where the index has its top bit set, so each index is live in one half of the table.
     */
    const __m256i low = _mm256_adds_epu8(index, _mm256_set1_epi8(0x70)),
                  high = _mm256_sub_epi8(index, _mm256_set1_epi8(16));
    __m256i sum = _mm256_setzero_si256();
#pragma GCC unroll 3
    for (int byte = 2; byte >= 0; byte--) {
        const __m256i part =
            _mm256_or_si256(_mm256_shuffle_epi8(avx2_load_twice(rules->reward_bytes[byte]), low),
                            _mm256_shuffle_epi8(avx2_load_twice(rules->reward_bytes[byte] + 16), high));
        sum = _mm256_add_epi64(_mm256_slli_epi64(sum, 8), _mm256_sad_epu8(part, _mm256_setzero_si256()));
    }
    return sum;
}

#endif
