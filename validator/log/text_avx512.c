/*
 * In a turn such as "#L[12]61", each field is at a fixed distance from its own "#" or from the next one. So
 * eight turns at a time are picked from 64 bytes, each into the 64 bits where struct turn wants it.
 */
#include "validator/log/text_avx512.h"

#include "validator/engine/slide_avx512.h"

#ifdef __x86_64__

enum {
    GROUP = 8,
    REWARD_DIGITS = 4,
};

/* The same eight bytes for each turn, and a mask of the same bytes of each. */
#define EACH(...) avx512_constant(_mm512_set1_epi64((long long)(eight_bytes){__VA_ARGS__}))
#define EACH_MASK(bits) ((bits)*0x0101010101010101ULL)

typedef int8_t eight_bytes __attribute__((vector_size(8)));

/* By a character's distance from "0": 1 more than its value, or 0 if it has none. */
static const uint8_t digits[64] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, ['A' - '0'] = 11,
                                   12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
                                   23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33,
                                   34, 35, 36};
static const uint8_t slides[64] = {
    ['U' - '0'] = UP + 1, ['R' - '0'] = RIGHT + 1, ['D' - '0'] = DOWN + 1, ['L' - '0'] = LEFT + 1};

AVX512 uint32_t text_scan_untimed_turns(const char **start, bool hints, struct turn *turns)
{
    const __m512i numbers = avx512_byte_numbers(), one = avx512_bytes(1);
    const __m512i turn_numbers = _mm512_srli_epi64(numbers, 3) & avx512_bytes(GROUP - 1);
    const __m512i placement_size = avx512_bytes(2 + hints), limits = EACH(9, 9, 9, 9, LEFT, 15, 35, 9);
    const __mmask64 reward_bytes = EACH_MASK(0x0F), slide_byte = EACH_MASK(0x10),
                    placement_bytes = EACH_MASK(hints ? 0xE0 : 0x60);
    const char *at = *start;
    struct turn *out = turns;
    for (;;) {
        const __m512i text = _mm512_loadu_si512(at);
        const uint64_t bounds =
            _pdep_u64((2U << GROUP) - 1, _mm512_cmpeq_epi8_mask(text, avx512_bytes('#')) |
                                             _mm512_cmpeq_epi8_mask(text, avx512_bytes('|')));
        const __m512i places = _mm512_maskz_compress_epi8(bounds, numbers);
        const __m512i first = _mm512_permutexvar_epi8(turn_numbers, places);
        const __m512i cell = _mm512_sub_epi8(
            _mm512_permutexvar_epi8(_mm512_add_epi8(turn_numbers, one), places), placement_size);
        const __m512i bracket = _mm512_add_epi8(first, avx512_bytes(2));

        /* The digits of the reward, the slide, the cell, the tile and the hint. */
        const __m512i from = _mm512_mask_add_epi8(_mm512_add_epi8(cell, EACH(-5, -4, -3, -2, 0, 0, 1, 2)),
                                                  slide_byte, first, one);
        const __mmask64 written =
            _mm512_mask_cmpgt_epi8_mask(reward_bytes, from, bracket) | slide_byte | placement_bytes;
        const __m512i index = _mm512_min_epu8(
            _mm512_sub_epi8(_mm512_permutexvar_epi8(from, text), avx512_bytes('0')), avx512_bytes(63));
        const __m512i value = _mm512_maskz_sub_epi8(
            written,
            _mm512_mask_permutexvar_epi8(_mm512_permutexvar_epi8(index, _mm512_loadu_si512(digits)),
                                         slide_byte, index, _mm512_loadu_si512(slides)),
            one);

        /* The "#", and with a reward its brackets and its number of digits less one. */
        const __m512i between = _mm512_sub_epi8(cell, bracket);
        const __m512i marks = _mm512_mask_mov_epi8(
            _mm512_permutexvar_epi8(
                _mm512_mask_add_epi8(_mm512_sub_epi8(cell, one), EACH_MASK(3), first, EACH(0, 2)), text),
            EACH_MASK(8), between);
        const __mmask64 marked = _mm512_mask_test_epi8_mask(EACH_MASK(0x0E), between, between) | EACH_MASK(1);
        const uint64_t wrong =
            _mm512_cmpgt_epu8_mask(value, limits) |
            _mm512_mask_cmpgt_epu8_mask(marked, _mm512_sub_epi8(marks, EACH('#', '[', ']', 3)),
                                        EACH(0, 0, 0, REWARD_DIGITS - 1));

        const __m512i reward = _mm512_madd_epi16(_mm512_maddubs_epi16(value, _mm512_set1_epi16(1 << 8 | 10)),
                                                 _mm512_set1_epi32(1 << 16 | 100));
        const __m512i group = _mm512_mask_mov_epi32(
            value | EACH(0, 0, 0, 0, 0, 0, 0, hints ? 0 : (int8_t)NO_HINT), 0x5555, reward);
        const unsigned whole = __builtin_popcountll(bounds) - 1, right = _tzcnt_u64(wrong) / sizeof *out;
        if (__builtin_expect(right < whole || !whole, 0)) {
            const unsigned count = whole ? right : 0;
            _mm512_mask_storeu_epi64(out, (1U << count) - 1, group);
            *start = at + _tzcnt_u64(_pdep_u64(1U << count, bounds));
            return out + count - turns;
        }
        _mm512_mask_storeu_epi64(out, (1U << whole) - 1, group);
        out += whole;
        at += 63 - __builtin_clzll(bounds);
    }
}

#else

uint32_t text_scan_untimed_turns(const char **at, bool hints, struct turn *turns)
{
    (void)at, (void)hints, (void)turns;
    return 0;
}

#endif
