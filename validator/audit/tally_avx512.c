/* count_turns of tally.c, after the opening: finds the counters of 16 turns at once, and then raises them. */
#include "validator/audit/tally.h"
#include "validator/engine/slide_avx512.h"

#ifdef __x86_64__

enum {
    GROUP = 16,
    STRETCH = 256,
};

typedef uint32_t group __attribute__((vector_size(GROUP * sizeof(uint32_t))));

/* Of up to STRETCH turns. The first three are places in the tally's arrays, as if each were flat. */
struct counters {
    uint32_t rank[STRETCH], helped[STRETCH], tiles[STRETCH + GROUP];
    uint16_t landing[STRETCH];
    size_t drawn; /* the turns with an ordinary tile, which alone are in `tiles` */
};

AVX512_INLINE group count_bits(group words)
{
    return (group)_mm512_popcnt_epi32((__m512i)words);
}

/* Moves the numbers up by some places, and fills those with the last of `before`. */
#define DELAY(numbers, places, before)                                                                       \
    (group) _mm512_alignr_epi32((__m512i)(numbers), (__m512i)(before), GROUP - (places))

/* From the 32 bits of a struct that hold that field. */
#define FIELD(words, type, name)                                                                             \
    ((words) >> 8 * (offsetof(type, name) % 4) & ((1U << 8 * sizeof((type *)0)->name) - 1))

/* The 64 bits before the board in each of up to eight contexts. */
AVX512_INLINE __m512i load_heads(const struct turn_context *contexts, unsigned present)
{
    _Static_assert(sizeof *contexts == 3 * sizeof(uint64_t), "every third word is a head");
    const unsigned words = _pdep_u32(present, 0x249249);
    const __m512i *const at = (const void *)contexts;
    const __m512i mixed = _mm512_maskz_loadu_epi64(words, at) | _mm512_maskz_loadu_epi64(words >> 8, at + 1) |
                          _mm512_maskz_loadu_epi64(words >> 16, at + 2);
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 3, 6, 1, 4, 7, 2, 5), mixed);
}

AVX512_INLINE void find_counters(const struct tally *tally, const struct turn *turns,
                                 const struct turn_context *contexts, size_t count,
                                 struct tally_memory *memory, struct counters *counters)
{
    const group zero = {0}, one = zero + 1, numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const group bits = zero + (uint32_t)tally->kind_bits, history_bits = zero + (uint32_t)tally->history_bits;
    const __m512i kinds = _mm512_loadu_si512(tally->rules->tile_kind), low = (__m512i)(2 * numbers),
                  high = (__m512i)(2 * numbers + 1);
    group quarters = zero + (uint32_t)memory->quarter, history = zero + (uint32_t)memory->history;
    size_t drawn = 0;
    for (size_t i = 0; i < count; i += GROUP) {
        const unsigned present = _bzhi_u32(0xFFFF, count - i < GROUP ? count - i : GROUP);
        const __m512i first = load_heads(contexts + i, present),
                      second = load_heads(contexts + i + 8, present >> 8);
        const group masks = (group)_mm512_permutex2var_epi32(first, low, second),
                    rest = (group)_mm512_permutex2var_epi32(first, high, second);
        const group turn =
            (group)_mm512_permutex2var_epi32(_mm512_maskz_loadu_epi64(present, turns + i), high,
                                             _mm512_maskz_loadu_epi64(present >> 8, turns + i + 8));
        const group landing = FIELD(masks, struct turn_context, landing),
                    helpful = FIELD(masks, struct turn_context, helpful);
        const group cell = FIELD(turn, struct turn, cell);
        const group kind = (group)_mm512_maskz_permutexvar_epi8(
            0x1111111111111111, (__m512i)FIELD(turn, struct turn, tile), kinds);

        const group cell_bit = (group)_mm512_sllv_epi32((__m512i)one, (__m512i)cell);
        const group cells = count_bits(landing), rank = count_bits(landing & (cell_bit - 1));
        const group row = (cells - 1) * BOARD_CELLS, middle = 4 * rank + 2, before = quarters;
        quarters = (group)(-(middle >= cells) - (middle >= 2 * cells) - (middle >= 3 * cells));
        const group situation = FIELD(turn, struct turn, slide) * 2 * QUARTERS +
                                ((group)(kind != 0) & QUARTERS) + DELAY(quarters, 1, before);
        const group help = count_bits(helpful) * 2 + count_bits(helpful & cell_bit);
        _mm512_storeu_si512(counters->rank + i, (__m512i)((row + rank) * SITUATIONS + situation));
        _mm512_storeu_si512(counters->helped + i, (__m512i)(help * BOARD_CELLS * BOARD_CELLS + row + cell));
        _mm256_storeu_si256((void *)(counters->landing + i), _mm512_cvtepi32_epi16((__m512i)landing));

        const __mmask16 draws =
            _mm512_mask_cmplt_epu32_mask(present, (__m512i)kind, _mm512_set1_epi32(KIND_LIMIT));
        const int draw_count = __builtin_popcountl(draws);
        const group state = (group)_mm512_maskz_compress_epi32(
            draws, (__m512i)FIELD(rest, struct turn_context, supply_state));
        group recent = (group)_mm512_maskz_compress_epi32(draws, (__m512i)kind);
        recent |= DELAY(recent, 1, zero) << bits;
        recent |= DELAY(recent, 2, zero) << 2 * bits;
        recent |= DELAY(recent, 4, zero) << 4 * bits;
        recent |= DELAY(recent, 8, zero) << 8 * bits;
        recent |= (group)_mm512_sllv_epi32((__m512i)history, (__m512i)((numbers + 1) * bits));
        recent &= (one << history_bits) - 1;
        _mm512_storeu_si512(counters->tiles + drawn, (__m512i)(state << history_bits | recent));
        if (draw_count)
            history = (group)_mm512_permutexvar_epi32(_mm512_set1_epi32(draw_count - 1), (__m512i)recent);
        drawn += draw_count;
    }
    counters->drawn = drawn;
    *memory = (struct tally_memory){history[0], quarters[GROUP - 1]};
}

/*
 * For up to 32 turns, a mask for each cell and one for each number of free cells; then how often those meet.
 */
AVX512_INLINE void count_free(uint32_t was_free[BOARD_CELLS][BOARD_CELLS], const uint16_t *landing,
                              size_t count)
{
    const __mmask32 present = _bzhi_u32(UINT32_MAX, count < 32 ? count : 32);
    const __m512i masks = _mm512_maskz_loadu_epi16(present, landing), cells = _mm512_popcnt_epi16(masks);
    uint32_t by_cell[BOARD_CELLS];
#pragma GCC unroll 16
    for (int cell = 0; cell < BOARD_CELLS; cell++)
        by_cell[cell] = _mm512_movepi16_mask(_mm512_slli_epi16(masks, BOARD_CELLS - 1 - cell));
    const __m512i columns = _mm512_loadu_si512(by_cell);
    __m512i wanted = _mm512_setzero_si512();
#pragma GCC unroll 16
    for (int free = 0; free < BOARD_CELLS; free++) {
        wanted = _mm512_add_epi16(wanted, avx512_constant(_mm512_set1_epi16(1)));
        const __m512i both = columns & _mm512_set1_epi32((int)_mm512_cmpeq_epi16_mask(cells, wanted));
        _mm512_storeu_si512(was_free[free],
                            _mm512_add_epi32(_mm512_loadu_si512(was_free[free]), _mm512_popcnt_epi32(both)));
    }
}

AVX512 void tally_later_turns_wide(struct tally *tally, const struct turn *turns, const struct turn *end,
                                   const struct turn_context *contexts, struct tally_memory memory)
{
    uint32_t *const rank = (uint32_t *)&tally->later.rank, *const helped = (uint32_t *)&tally->joint.helped;
    for (size_t count; turns < end; turns += count, contexts += count) {
        count = end - turns < STRETCH ? end - turns : STRETCH;
        struct counters counters;
        find_counters(tally, turns, contexts, count, &memory, &counters);
        for (size_t i = 0; i < count; i += 32)
            count_free(tally->later.was_free, counters.landing + i, count - i);
        for (size_t i = 0; i < count; i++) {
            rank[counters.rank[i]]++;
            helped[counters.helped[i]]++;
            if (i < counters.drawn)
                tally->tiles[counters.tiles[i]]++;
        }
    }
}

#else

void tally_later_turns_wide(struct tally *tally, const struct turn *turns, const struct turn *end,
                            const struct turn_context *contexts, struct tally_memory memory)
{
    (void)tally, (void)turns, (void)end, (void)contexts, (void)memory;
}

#endif
