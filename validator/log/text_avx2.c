/*
 * A turn such as "#L[12]61(3)" has a shape: which of its bytes are brackets, and where the next "#"
 * is. The shape picks, from a table, the range that each byte must be in and a shuffle that puts the
 * bytes where struct turn wants them. So turns are checked and converted, two at a time, with no
 * branch on what they hold.
 */
#include "validator/log/text_avx2.h"

#ifdef HAVE_VECTOR_CODE

#include <pthread.h>

#include "validator/engine/slide_avx2.h"

enum {
    LONGEST_TURN = 15,
    REWARD_DIGITS = 4,
    TIME_DIGITS = 3,
    KEY_SHIFT = 2, /* every turn starts alike */
};

struct shape {
    _Alignas(64) uint8_t low[16];
    uint8_t span[16];    /* byte i is from low[i] to low[i] + span[i] */
    uint8_t shuffle[16]; /* to four digits of reward, slide, cell, tile, hint */
};

static struct shapes {
    struct shape shape[256]; /* nothing fits number 0 */
    uint8_t
        by_key[1 << (LONGEST_TURN + 1 - KEY_SHIFT)]; /* a key has a bit for each "[", "]", ")" and the end */
    int count;
} tables[2]; /* without and with hints */

struct draft {
    uint8_t low[64], span[64];
    uint64_t key;
    int length;
};

static int add_range(struct draft *draft, char low, char high)
{
    draft->low[draft->length] = low;
    draft->span[draft->length] = high - low;
    draft->key |= (uint64_t)(low == '[' || low == ']' || low == ')') << draft->length;
    return draft->length++;
}

static void add_bracket(struct draft *draft, const char *pair, int digits)
{
    if (!digits)
        return;
    add_range(draft, pair[0], pair[0]);
    while (digits--)
        add_range(draft, '0', '9');
    add_range(draft, pair[1], pair[1]);
}

static void add_shape(bool hints, int reward, int slide_time, int placement_reward, int placement_time)
{
    struct shapes *shapes = &tables[hints];
    struct shape shape;
    struct draft draft = {.length = 0};
    memset(draft.span, 0xFF, sizeof draft.span);
    memset(shape.shuffle, OUTSIDE, sizeof shape.shuffle);
    add_range(&draft, '#', '#');
    shape.shuffle[offsetof(struct turn, slide)] = add_range(&draft, 'D', 'U');
    for (int digit = 0; digit < reward; digit++)
        shape.shuffle[REWARD_DIGITS - reward + digit] = draft.length + 1 + digit;
    add_bracket(&draft, "[]", reward);
    add_bracket(&draft, "()", slide_time);
    shape.shuffle[offsetof(struct turn, cell)] = add_range(&draft, '0', 'F');
    shape.shuffle[offsetof(struct turn, tile)] = add_range(&draft, '0', 'Z');
    if (hints)
        shape.shuffle[offsetof(struct turn, hint)] = add_range(&draft, '0', '9');
    add_bracket(&draft, "[]", placement_reward);
    add_bracket(&draft, "()", placement_time);
    if (draft.length > LONGEST_TURN || shapes->count == UINT8_MAX)
        return;
    /* Of two shapes with one key the first stays; the other fails its ranges and is read the plain way. */
    uint8_t *number = &shapes->by_key[(draft.key | 1U << draft.length) >> KEY_SHIFT];
    if (*number)
        return;
    memcpy(shape.low, draft.low, sizeof shape.low);
    memcpy(shape.span, draft.span, sizeof shape.span);
    *number = ++shapes->count;
    shapes->shape[*number] = shape;
}

/* Only hinted logs have rewards on placements as a rule, and only in the others do those matter. */
static void build_tables(void)
{
    for (int hints = 0; hints < 2; hints++)
        for (int slide_time = 0; slide_time <= TIME_DIGITS; slide_time++)
            for (int placement_time = 0; placement_time <= TIME_DIGITS; placement_time++)
                for (int placement_reward = 0; placement_reward <= hints * REWARD_DIGITS; placement_reward++)
                    for (int reward = 0; reward <= REWARD_DIGITS; reward++)
                        add_shape(hints, reward, slide_time, placement_reward, placement_time);
}

AVX2_INLINE __m256i load_pair(const void *first, const void *second)
{
    return _mm256_loadu2_m128i(second, first);
}

/* Made once, outside the loop. */
struct constants {
    __m256i hash, bar, close, z, zero, nine, gap, slide, no_hint, letters, to_slide;
};

AVX2_INLINE struct constants make_constants(bool hints)
{
    /* U, R, D and L are 30, 27, 13 and 21, which differ in their low four bits. */
    static const uint8_t letters[16] = {[30 % 16] = 30, [27 % 16] = 27, [13 % 16] = 13, [21 % 16] = 21};
    static const uint8_t to_slide[16] = {
        [30 % 16] = 30 ^ UP, [27 % 16] = 27 ^ RIGHT, [13 % 16] = 13 ^ DOWN, [21 % 16] = 21 ^ LEFT};
    return (struct constants){
        .hash = avx2_bytes('#'),
        .bar = avx2_bytes('|'),
        .close = avx2_bytes(')'),
        .z = avx2_bytes('Z'),
        .zero = avx2_bytes('0'),
        .nine = avx2_bytes(9),
        .gap = avx2_bytes('A' - '9' - 1),
        .slide = avx2_constant(_mm256_set1_epi64x(0xFFLL << 8 * offsetof(struct turn, slide))),
        .no_hint =
            _mm256_set1_epi64x(hints ? 0 : (long long)((uint64_t)NO_HINT << 8 * offsetof(struct turn, hint))),
        .letters = avx2_constant(avx2_load_twice(letters)),
        .to_slide = avx2_constant(avx2_load_twice(to_slide)),
    };
}

/* Converts the turn in each half. A half of the result is all 0 where that turn was as its shape says. */
AVX2_INLINE __m256i convert_pair(const struct constants *the, __m256i text, const struct shape *first,
                                 const struct shape *second, struct turn *turns)
{
    __m256i wrong = _mm256_subs_epu8(_mm256_sub_epi8(text, load_pair(first->low, second->low)),
                                     load_pair(first->span, second->span));
    __m256i value =
        _mm256_shuffle_epi8(_mm256_sub_epi8(text, the->zero), load_pair(first->shuffle, second->shuffle));
    /* Base 36. The characters between "9" and "A" come out as letters below 10. */
    const __m256i letter = _mm256_cmpgt_epi8(value, the->nine);
    value = _mm256_sub_epi8(value, _mm256_and_si256(letter, the->gap));
    wrong = _mm256_or_si256(wrong, _mm256_andnot_si256(_mm256_cmpgt_epi8(value, the->nine), letter));

    const __m256i slide = _mm256_and_si256(value, the->slide);
    wrong = _mm256_or_si256(wrong, _mm256_xor_si256(slide, _mm256_shuffle_epi8(the->letters, slide)));
    const __m256i fields =
        _mm256_xor_si256(_mm256_or_si256(value, the->no_hint), _mm256_shuffle_epi8(the->to_slide, slide));

    const __m256i reward = _mm256_madd_epi16(_mm256_maddubs_epi16(value, _mm256_set1_epi16(1 << 8 | 10)),
                                             _mm256_set1_epi32(1 << 16 | 100));
    const __m256i both = _mm256_permute4x64_epi64(_mm256_blend_epi32(fields, reward, 0x11), 0x08);
    _mm_storeu_si128((void *)turns, _mm256_castsi256_si128(both));
    return wrong;
}

AVX2 uint32_t text_scan_turns(const char **start, bool hints, struct turn *turns)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_tables);
    const struct shapes *shapes = &tables[hints];
    const struct constants the = make_constants(hints);
    const char *at = *start;
    struct turn *out = turns;
    for (;;) {
        /* These masks start at the turn's second byte. */
        const __m256i ahead = _mm256_loadu_si256((const void *)(at + 1));
        const uint32_t ends = _mm256_movemask_epi8(
            _mm256_or_si256(_mm256_cmpeq_epi8(ahead, the.hash), _mm256_cmpeq_epi8(ahead, the.bar)));
        const uint32_t marks =
            ends | _mm256_movemask_epi8(
                       _mm256_or_si256(_mm256_cmpgt_epi8(ahead, the.z), _mm256_cmpeq_epi8(ahead, the.close)));
        const size_t length = _tzcnt_u32(ends) + 1, both = _tzcnt_u32(_blsr_u32(ends)) + 1;
        if (length > LONGEST_TURN)
            break;
        const uint32_t second_key = both - length > LONGEST_TURN ? 0 : _bzhi_u32(marks, both) >> length;
        const struct shape *first =
            &shapes->shape[shapes->by_key[_bzhi_u32(marks, length) >> (KEY_SHIFT - 1)]];
        const struct shape *second = &shapes->shape[shapes->by_key[second_key >> (KEY_SHIFT - 1)]];
        const __m256i wrong = convert_pair(&the, load_pair(at, at + length), first, second, out);
        if (__builtin_expect(!_mm256_testz_si256(wrong, wrong), 0)) {
            const __m128i first_wrong = _mm256_castsi256_si128(wrong);
            const bool first_right = _mm_testz_si128(first_wrong, first_wrong);
            at += first_right ? length : 0;
            out += first_right;
            break;
        }
        at += both;
        out += 2;
    }
    *start = at;
    return out - turns;
}

#else

uint32_t text_scan_turns(const char **at, bool hints, struct turn *turns)
{
    (void)at, (void)hints, (void)turns;
    return 0;
}

#endif
