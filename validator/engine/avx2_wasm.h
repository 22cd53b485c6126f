/*
 * The AVX2 intrinsics that the validator uses, in WebAssembly's vectors of half the width. So the page runs
 * the same vector code as the command. Each does what Intel's Intrinsics Guide says.
 */
#pragma once

#include <stdint.h>
#include <wasm_simd128.h>

#define WASM_INLINE __attribute__((always_inline)) static inline

typedef v128_t __m128i;
typedef struct {
    v128_t low, high;
} __m256i;

/* ---- On one half ---- */

WASM_INLINE v128_t half_shuffle(v128_t table, v128_t index)
{
    return wasm_i8x16_swizzle(table, wasm_v128_and(index, wasm_u8x16_splat(0x8F)));
}

WASM_INLINE v128_t half_srlv(v128_t words, v128_t counts)
{
    const uint64_t a = wasm_i64x2_extract_lane(counts, 0), b = wasm_i64x2_extract_lane(counts, 1);
    return wasm_u64x2_make(a < 64 ? wasm_u64x2_extract_lane(words, 0) >> a : 0,
                           b < 64 ? wasm_u64x2_extract_lane(words, 1) >> b : 0);
}

WASM_INLINE v128_t half_sad(v128_t a, v128_t b)
{
    const v128_t distances = wasm_v128_or(wasm_u8x16_sub_sat(a, b), wasm_u8x16_sub_sat(b, a));
    const v128_t fours = wasm_u32x4_extadd_pairwise_u16x8(wasm_u16x8_extadd_pairwise_u8x16(distances));
    return wasm_u64x2_shr(wasm_i64x2_add(fours, wasm_i64x2_shl(fours, 32)), 32);
}

WASM_INLINE v128_t half_maddubs(v128_t a, v128_t b)
{
    const v128_t even =
        wasm_i16x8_mul(wasm_v128_and(a, wasm_i16x8_splat(0xFF)), wasm_i16x8_shr(wasm_i16x8_shl(b, 8), 8));
    return wasm_i16x8_add_sat(even, wasm_i16x8_mul(wasm_u16x8_shr(a, 8), wasm_i16x8_shr(b, 8)));
}

/* A swizzle gives 0 for an index past 15, so each index is live in one half of the table. */
WASM_INLINE v128_t half_permute(__m256i table, v128_t index)
{
    const v128_t first = wasm_i32x4_shl(wasm_v128_and(index, wasm_i32x4_splat(7)), 2);
    const v128_t bytes =
        wasm_v128_or(wasm_i8x16_shuffle(first, first, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12),
                     wasm_i32x4_splat(0x03020100));
    return wasm_v128_or(wasm_i8x16_swizzle(table.low, bytes),
                        wasm_i8x16_swizzle(table.high, wasm_v128_xor(bytes, wasm_i8x16_splat(16))));
}

#define half_andnot(a, b) wasm_v128_andnot(b, a)
#define half_unpacklo(a, b) wasm_i64x2_shuffle(a, b, 0, 2)
#define half_unpackhi(a, b) wasm_i64x2_shuffle(a, b, 1, 3)
#define half_low_bytes(a, b) wasm_i8x16_shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
#define half_high_bytes(a, b)                                                                                \
    wasm_i8x16_shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
#define half_blend(a, b, mask)                                                                               \
    wasm_i32x4_shuffle(a, b, (mask)&1 ? 4 : 0, (mask)&2 ? 5 : 1, (mask)&4 ? 6 : 2, (mask)&8 ? 7 : 3)

#define _mm_loadu_si128 wasm_v128_load
#define _mm_loadl_epi64 wasm_v128_load64_zero
#define _mm_storeu_si128 wasm_v128_store
#define _mm_storel_epi64(to, a) wasm_v128_store64_lane(to, a, 0)
#define _mm_storeh_pi(to, a) wasm_v128_store64_lane(to, a, 1)
#define _mm_castsi128_ps(a) (a)
#define _mm_cvtsi64_si128(low) wasm_i64x2_make(low, 0)
#define _mm_set_epi64x(high, low) wasm_i64x2_make(low, high)
#define _mm_testz_si128(a, b) (!wasm_v128_any_true(wasm_v128_and(a, b)))

/* ---- On each half alike ---- */

#define BINARY(name, half)                                                                                   \
    WASM_INLINE __m256i _mm256_##name(__m256i a, __m256i b)                                                  \
    {                                                                                                        \
        return (__m256i){half(a.low, b.low), half(a.high, b.high)};                                          \
    }
#define SHIFT(name, half)                                                                                    \
    WASM_INLINE __m256i _mm256_##name(__m256i a, int bits)                                                   \
    {                                                                                                        \
        return (__m256i){half(a.low, bits), half(a.high, bits)};                                             \
    }

BINARY(add_epi8, wasm_i8x16_add)
BINARY(add_epi32, wasm_i32x4_add)
BINARY(add_epi64, wasm_i64x2_add)
BINARY(adds_epu8, wasm_u8x16_add_sat)
BINARY(avg_epu8, wasm_u8x16_avgr)
BINARY(sub_epi8, wasm_i8x16_sub)
BINARY(subs_epu8, wasm_u8x16_sub_sat)
BINARY(and_si256, wasm_v128_and)
BINARY(andnot_si256, half_andnot)
BINARY(or_si256, wasm_v128_or)
BINARY(xor_si256, wasm_v128_xor)
BINARY(cmpeq_epi8, wasm_i8x16_eq)
BINARY(cmpeq_epi32, wasm_i32x4_eq)
BINARY(cmpeq_epi64, wasm_i64x2_eq)
BINARY(cmpgt_epi8, wasm_i8x16_gt)
BINARY(max_epu8, wasm_u8x16_max)
BINARY(min_epu8, wasm_u8x16_min)
BINARY(madd_epi16, wasm_i32x4_dot_i16x8)
BINARY(maddubs_epi16, half_maddubs)
BINARY(packs_epi16, wasm_i8x16_narrow_i16x8)
BINARY(packus_epi32, wasm_u16x8_narrow_i32x4)
BINARY(sad_epu8, half_sad)
BINARY(shuffle_epi8, half_shuffle)
BINARY(srlv_epi64, half_srlv)
BINARY(unpacklo_epi8, half_low_bytes)
BINARY(unpackhi_epi8, half_high_bytes)
BINARY(unpacklo_epi64, half_unpacklo)
BINARY(unpackhi_epi64, half_unpackhi)
SHIFT(slli_epi32, wasm_i32x4_shl)
SHIFT(slli_epi64, wasm_i64x2_shl)
SHIFT(srli_epi16, wasm_u16x8_shr)
SHIFT(srli_epi32, wasm_u32x4_shr)
SHIFT(srli_epi64, wasm_u64x2_shr)
#undef BINARY
#undef SHIFT

/* ---- On the whole ---- */

WASM_INLINE __m256i _mm256_broadcastsi128_si256(v128_t half)
{
    return (__m256i){half, half};
}

WASM_INLINE __m256i _mm256_broadcastq_epi64(v128_t a)
{
    return _mm256_broadcastsi128_si256(half_unpacklo(a, a));
}

WASM_INLINE __m256i _mm256_loadu_si256(const void *from)
{
    return (__m256i){wasm_v128_load(from), wasm_v128_load((const char *)from + 16)};
}

WASM_INLINE void _mm256_storeu2_m128i(void *high, void *low, __m256i a)
{
    wasm_v128_store(low, a.low);
    wasm_v128_store(high, a.high);
}

WASM_INLINE void _mm256_storeu_si256(void *to, __m256i a)
{
    _mm256_storeu2_m128i((char *)to + 16, to, a);
}

WASM_INLINE __m256i _mm256_blendv_epi8(__m256i a, __m256i b, __m256i mask)
{
    return (__m256i){wasm_v128_bitselect(b.low, a.low, wasm_i8x16_shr(mask.low, 7)),
                     wasm_v128_bitselect(b.high, a.high, wasm_i8x16_shr(mask.high, 7))};
}

WASM_INLINE __m256i _mm256_cvtepu16_epi64(v128_t a)
{
    const v128_t words = wasm_u32x4_extend_low_u16x8(a);
    return (__m256i){wasm_u64x2_extend_low_u32x4(words), wasm_u64x2_extend_high_u32x4(words)};
}

WASM_INLINE __m256i _mm256_permutevar8x32_epi32(__m256i table, __m256i index)
{
    return (__m256i){half_permute(table, index.low), half_permute(table, index.high)};
}

WASM_INLINE int _mm256_movemask_epi8(__m256i a)
{
    return (int)((uint32_t)wasm_i8x16_bitmask(a.low) | (uint32_t)wasm_i8x16_bitmask(a.high) << 16);
}

WASM_INLINE int _mm256_testz_si256(__m256i a, __m256i b)
{
    const __m256i both = _mm256_and_si256(a, b);
    return !wasm_v128_any_true(wasm_v128_or(both.low, both.high));
}

#define _mm256_blend_epi32(a, b, mask)                                                                       \
    ((__m256i){half_blend((a).low, (b).low, mask), half_blend((a).high, (b).high, (mask) >> 4)})
#define _mm256_permute4x64_epi64(a, order)                                                                   \
    ((__m256i){wasm_i64x2_shuffle((a).low, (a).high, (order)&3, (order) >> 2 & 3),                           \
               wasm_i64x2_shuffle((a).low, (a).high, (order) >> 4 & 3, (order) >> 6)})
#define _mm256_castsi256_si128(a) ((a).low)
#define _mm256_extracti128_si256(a, half) ((half) ? (a).high : (a).low)
#define _mm256_loadu2_m128i(high, low) ((__m256i){wasm_v128_load(low), wasm_v128_load(high)})
#define _mm256_setr_epi32(a, b, c, d, e, f, g, h)                                                            \
    ((__m256i){wasm_i32x4_make(a, b, c, d), wasm_i32x4_make(e, f, g, h)})
#define _mm256_set1_epi8(value) _mm256_broadcastsi128_si256(wasm_i8x16_splat(value))
#define _mm256_set1_epi16(value) _mm256_broadcastsi128_si256(wasm_i16x8_splat(value))
#define _mm256_set1_epi32(value) _mm256_broadcastsi128_si256(wasm_i32x4_splat(value))
#define _mm256_set1_epi64x(value) _mm256_broadcastsi128_si256(wasm_i64x2_splat(value))
#define _mm256_setzero_si256() _mm256_set1_epi8(0)

#define _tzcnt_u32(word) ((word) ? __builtin_ctz(word) : 32)
#define _blsr_u32(word) ((word) & ((word)-1))
#define _bzhi_u32(word, bits) ((bits) < 32 ? (word) & ((1U << (bits)) - 1) : (word))
