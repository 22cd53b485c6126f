/*
 * slide_avx2.h for four boards in one AVX-512 register, with masks in place of flags. Call these only where
 * rules->avx512 is set.
 */
#pragma once

#include "validator/engine/slide_avx2.h"

#ifdef __x86_64__

#define AVX512                                                                                               \
    __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512vnni,"            \
                          "avx512vpopcntdq,avx512bitalg,bmi,bmi2,popcnt")))
#define AVX512_INLINE AVX512 __attribute__((always_inline)) static inline

/* See avx2_constant. */
AVX512_INLINE __m512i avx512_constant(__m512i value)
{
    __asm__("" : "+v"(value));
    return value;
}

AVX512_INLINE __m512i avx512_bytes(int value)
{
    return avx512_constant(_mm512_set1_epi8((char)value));
}

/* Each byte holds its own number. */
AVX512_INLINE __m512i avx512_byte_numbers(void)
{
    return _mm512_setr_epi64(0x0706050403020100, 0x0F0E0D0C0B0A0908, 0x1716151413121110, 0x1F1E1D1C1B1A1918,
                             0x2726252423222120, 0x2F2E2D2C2B2A2928, 0x3736353433323130, 0x3F3E3D3C3B3A3938);
}

/* The bytes where game_merge is not 0. */
AVX512_INLINE __mmask64 avx512_can_merge(enum game game, __m512i a, __m512i b)
{
    /* Each tile's partner; in 2584, the lower of its two. No board holds a NONE. */
    enum {
        NONE = 0xFF
    };
    const __m512i one = avx512_bytes(1), tile = avx512_byte_numbers();
    const __mmask64 mergeable = (1ULL << game_top_tile(game)) - 2;
    __m512i partner = _mm512_mask_mov_epi8(_mm512_set1_epi8((char)NONE), mergeable, tile);
    if (game == GAME_2584) {
        partner = _mm512_mask_sub_epi8(partner, mergeable & ~2ULL, partner, one);
        return _mm512_cmpeq_epi8_mask(_mm512_min_epu8(a, b),
                                      _mm512_permutexvar_epi8(_mm512_max_epu8(a, b), partner));
    }
    if (game == GAME_THREES)
        partner = _mm512_mask_sub_epi8(partner, 1 << 1 | 1 << 2, _mm512_set1_epi8(3), partner);
    return _mm512_cmpeq_epi8_mask(a, _mm512_permutexvar_epi8(b, partner));
}

/* For each line, the shuffle in `table` whose number has a bit for each of its first three bytes, 0 or 1. */
AVX512_INLINE __m512i avx512_pick_shuffle(__m512i ones, __m256i table)
{
    const __m512i code = _mm512_dpbusd_epi32(_mm512_setzero_si512(), ones, _mm512_set1_epi32(0x040201));
    return _mm512_or_si512(_mm512_permutexvar_epi32(code, _mm512_castsi256_si512(table)),
                           _mm512_setr4_epi32(0, 0x04040404, 0x08080808, 0x0C0C0C0C));
}

/* Returns the lines after the slide. *merged has the tiles that merges made, and 0 elsewhere. */
AVX512_INLINE __m512i avx512_slide_lines(enum game game, __m512i lines, __m512i *merged)
{
    const __m512i one = avx512_bytes(1);
    if (game != GAME_THREES)
        lines = _mm512_shuffle_epi8(lines, avx512_pick_shuffle(_mm512_subs_epu8(one, lines), CLOSE_GAPS));
    const __m512i behind = _mm512_srli_epi32(lines, 8), larger = _mm512_max_epu8(lines, behind);
    const __mmask64 merges = avx512_can_merge(game, lines, behind);
    const __m512i ones = _mm512_maskz_mov_epi8(merges, one),
                  made = _mm512_maskz_add_epi8(merges, larger, one);
    if (game == GAME_THREES) {
        /* From the first cell that is empty or merges, each takes the tile behind it. */
        const __m512i open = _mm512_or_si512(ones, _mm512_subs_epu8(one, lines));
        const __m512i staying = _mm512_andnot_si512(open, _mm512_add_epi32(open, _mm512_set1_epi32(-1)));
        *merged =
            _mm512_and_si512(made, _mm512_or_si512(_mm512_slli_epi32(staying, 8), _mm512_set1_epi32(0xFF)));
        return _mm512_max_epu8(*merged, (staying & lines) | (~staying & behind));
    }
    const __m512i shuffle = avx512_pick_shuffle(ones, DROP_PARTNERS);
    *merged = _mm512_shuffle_epi8(made, shuffle);
    return _mm512_shuffle_epi8(_mm512_max_epu8(lines, made), shuffle);
}

#endif
