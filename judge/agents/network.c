#include "judge/agents/network.h"

#include <math.h>
#include <sys/mman.h>

#include "validator/engine/slide_avx2.h"
#include "validator/support/cleanup.h"

enum {
    HUGE_PAGE = 2 << 20,
    TURNS_AT_ONCE = 4,
    INDICES_AT_ONCE = 2048,
};

static size_t mapped_size(size_t count)
{
    return (count * sizeof(float) + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

float *weights_new(size_t count)
{
    const size_t size = mapped_size(count);
    char *map = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (map == MAP_FAILED)
        return NULL;
    /* The kernel gives huge pages only to aligned ranges, and in its usual mode only when asked. */
    const size_t skipped = -(uintptr_t)map % HUGE_PAGE;
    if (skipped)
        munmap(map, skipped);
    munmap(map + skipped + size, HUGE_PAGE - skipped);
#ifdef MADV_HUGEPAGE
    madvise(map + skipped, size, MADV_HUGEPAGE);
#endif
    return (float *)(map + skipped);
}

void weights_free(float *weights, size_t count)
{
    if (weights)
        munmap(weights, mapped_size(count));
}

static void build_groups(struct network *network)
{
    const struct layout *layout = &network->layout;
    network->groups = (layout->features + GROUP - 1) / GROUP;
    for (uint32_t i = 0; i < network->groups; i++)
        memset(network->group[i].cells, OUTSIDE, sizeof network->group[i].cells);
    for (uint32_t i = 0; i < layout->features; i++) {
        const struct feature *feature = &layout->feature[i];
        struct feature_group *group = &network->group[i / GROUP];
        group->table[i % GROUP] = feature->table;
        group->block_bits[i % GROUP] = 2 * feature->length;
        for (uint32_t cell = 0; cell < feature->length; cell++)
            group->cells[cell / 4][4 * (i % GROUP) + cell % 4] = feature->cells[cell];
        network->long_features |= feature->length > 4;
    }
}

struct network *network_new(const struct layout *layout, const struct rules *rules, struct error *error)
{
    const size_t size = layout_stage_size(layout) * layout_stages(layout);
    AUTO_FREE struct network *network = aligned_alloc(_Alignof(struct network), sizeof *network);
    float *weights = network ? weights_new(size) : NULL;
    if (!weights) {
        error_format(error, "out of memory for %zu MB of weights", size >> 18);
        return NULL;
    }
    *network = (struct network){*layout, 1, weights, size, .vector = rules->vector};
    build_groups(network);
    return TAKE(network);
}

void network_set_learner(struct network *network, enum learner learner)
{
    const struct layout *layout = &network->layout;
    network->learner = learner;
    for (int slide = 0; learner == LEARNER_Q && slide < DIRECTIONS; slide++)
        for (uint32_t i = 0; i < layout->features; i++)
            network->slide_start[slide][i] =
                layout_slide_as_seen(layout, i, slide) * (layout->set_size / DIRECTIONS);
}

void network_free(struct network **network)
{
    if (*network)
        weights_free((*network)->weights, (*network)->size);
    free(TAKE(*network));
}

static inline uint32_t set_start(const struct network *network, struct afterstate afterstate)
{
    const struct layout *layout = &network->layout;
    uint32_t stage = network->open_stages - 1;
    while (stage && (uint32_t)board_max_tile(afterstate.board) < layout->stage_tile[stage])
        stage--;
    return (stage * layout->hints + (layout->hints > 1 ? afterstate.hint - 1 : 0)) * layout->set_size;
}

#ifdef __x86_64__
/* Multipliers that turn neighboring digits into one number, by twos, fours and eights. */
struct base {
    __m256i two, four, eight;
};

AVX2_INLINE struct base avx2_base(int base)
{
    const int square = base * base;
    return (struct base){_mm256_set1_epi16((short)(base << 8 | 1)), _mm256_set1_epi32(square << 16 | 1),
                         _mm256_set1_epi32(square * square << 16 | 1)};
}

AVX2_INLINE __m256i avx2_four_digits(__m256i digits, const void *cells, const struct base *base)
{
    const __m256i picked = _mm256_shuffle_epi8(digits, _mm256_load_si256(cells));
    return _mm256_madd_epi16(_mm256_maddubs_epi16(picked, base->two), base->four);
}

/* The number that each feature's digits make. */
AVX2_INLINE __m256i avx2_numbers(__m256i digits, const struct feature_group *group, const struct base *base,
                                 bool long_features)
{
    const __m256i first = avx2_four_digits(digits, group->cells[0], base);
    if (!long_features)
        return first;
    const __m256i last = avx2_four_digits(digits, group->cells[1], base);
    return _mm256_madd_epi16(_mm256_or_si256(first, _mm256_slli_epi32(last, 16)), base->eight);
}

/* The weights of long features are seldom cached, so they are prefetched while the next indices are found. */
AVX2_INLINE void select_as(bool long_features, const struct network *network,
                           const struct afterstate *afterstates, size_t count, uint32_t *index)
{
    const struct feature_group *end = network->group + network->groups;
    const float *weights = network->weights;
    const struct base fine = avx2_base(4), coarse = avx2_base((int)layout_base(&network->layout));
    const __m256i fold = _mm256_set1_epi8((char)network->layout.fold);
    for (size_t i = 0; i < count; i++) {
        const __m256i tiles = _mm256_min_epu8(avx2_load_twice(afterstates[i].board), fold);
        const __m256i low = _mm256_and_si256(tiles, _mm256_set1_epi8(3));
        const __m256i high = _mm256_srli_epi16(_mm256_xor_si256(tiles, low), 2);
        const __m256i start = _mm256_set1_epi32((int)set_start(network, afterstates[i]));
        for (const struct feature_group *group = network->group; group < end; group++, index += GROUP) {
            const __m256i table = _mm256_add_epi32(start, _mm256_load_si256((const void *)group->table));
            const __m256i block = _mm256_sllv_epi32(avx2_numbers(high, group, &coarse, long_features),
                                                    _mm256_load_si256((const void *)group->block_bits));
            _mm256_storeu_si256((void *)index,
                                _mm256_add_epi32(_mm256_add_epi32(table, block),
                                                 avx2_numbers(low, group, &fine, long_features)));
            /* Volatile, as the compiler would extract each from the vector, which is slower than a load. */
#pragma GCC unroll 8
            for (int j = 0; long_features && j < GROUP; j++)
                __builtin_prefetch(&weights[((volatile uint32_t *)index)[j]]);
        }
    }
}

AVX2 static void select_avx2(const struct network *network, const struct afterstate *afterstates,
                             size_t count, uint32_t *index)
{
    if (network->long_features)
        select_as(true, network, afterstates, count, index);
    else
        select_as(false, network, afterstates, count, index);
}
#endif

static void select_plainly(const struct network *network, struct afterstate afterstate, uint32_t *index)
{
    const struct layout *layout = &network->layout;
    const uint32_t start = set_start(network, afterstate);
    for (uint32_t i = 0; i < layout->features; i++)
        index[i] = start + layout_index(layout, &layout->feature[i], afterstate.board);
}

/* Each afterstate gets whole groups of indices. */
static void select_all(const struct network *network, const struct afterstate *afterstates, size_t count,
                       uint32_t *index)
{
#ifdef __x86_64__
    if (network->vector) {
        select_avx2(network, afterstates, count, index);
        return;
    }
#endif
    for (size_t i = 0; i < count; i++)
        select_plainly(network, afterstates[i], index + i * network->groups * GROUP);
}

void network_select(const struct network *network, struct afterstate afterstate, struct selection *selection)
{
    select_all(network, &afterstate, 1, selection->index);
}

/* Plain loads: where microcode guards against Downfall, a vector gather costs three times as much. */
static inline float sum_weights(const float *weights, const uint32_t *index, uint32_t features)
{
    float sum = 0;
    for (; features >= GROUP; features -= GROUP, index += GROUP)
        sum += ((weights[index[0]] + weights[index[1]]) + (weights[index[2]] + weights[index[3]])) +
               ((weights[index[4]] + weights[index[5]]) + (weights[index[6]] + weights[index[7]]));
    while (features--)
        sum += weights[*index++];
    return sum;
}

float network_sum(const struct network *network, const struct selection *selection)
{
    return sum_weights(network->weights, selection->index, network->layout.features);
}

void network_evaluate(const struct network *network, const struct afterstate *afterstates, size_t count,
                      float *values)
{
    _Alignas(32) uint32_t index[INDICES_AT_ONCE];
    const uint32_t features = network->layout.features, stride = network->groups * GROUP;
    while (count) {
        const size_t some = count * stride <= INDICES_AT_ONCE ? count : INDICES_AT_ONCE / stride;
        select_all(network, afterstates, some, index);
        for (size_t i = 0; i < some; i++)
            *values++ = sum_weights(network->weights, index + i * stride, features);
        afterstates += some;
        count -= some;
    }
}

/* Which slides are legal, and which is best, cannot be predicted, so neither is branched on. */
static void choose_some(const struct network *network, struct decision *turns, size_t count, float *chosen)
{
    struct afterstate afterstates[TURNS_AT_ONCE * DIRECTIONS] = {0};
    float values[TURNS_AT_ONCE * DIRECTIONS + 1] = {0};
    size_t at = 0;
    for (const struct decision *turn = turns; turn < turns + count; turn++) {
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            afterstates[at] = (struct afterstate){&turn->slides->after[direction], turn->position->hint};
            at += turn->slides->legal >> direction & 1;
        }
    }
    network_evaluate(network, afterstates, at, values);
    at = 0;
    for (size_t i = 0; i < count; i++) {
        static const float if_legal[] = {-INFINITY, 0};
        const struct slides *slides = turns[i].slides;
        float value[DIRECTIONS], best = -INFINITY;
        int choice = __builtin_ctz(slides->legal);
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            const unsigned legal = slides->legal >> direction & 1;
            value[direction] = values[at];
            at += legal;
            const float worth = value[direction] + (float)slides->reward[direction] + if_legal[legal];
            choice += (direction - choice) & -(worth > best);
            best = worth > best ? worth : best;
        }
        turns[i].choice = choice;
        if (chosen)
            chosen[i] = value[choice];
    }
}

void network_choose(const struct network *network, struct decision *turns, size_t count, float *values)
{
    for (size_t first = 0; first < count; first += TURNS_AT_ONCE)
        choose_some(network, turns + first, count - first < TURNS_AT_ONCE ? count - first : TURNS_AT_ONCE,
                    values ? values + first : NULL);
}
