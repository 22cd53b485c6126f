#include "validator/audit/repeats.h"

#include <inttypes.h>
#include <math.h>

#include "validator/engine/slide_avx2.h"
#include "validator/support/scramble.h"
#include "validator/support/text.h"

enum {
    NUMBER_BITS = 27,
    RARITY_BITS = 6, /* a rarity r says: chance at most 4^-r, a collision of hashes included */
    GAME_HASH_BITS = 53,
    STREAM_HASH_BITS = 36,
    GAME_SHIFT = NUMBER_BITS,
    STREAM_SHIFT = GAME_SHIFT + RARITY_BITS + GAME_HASH_BITS,
    RARITIES = 1 << RARITY_BITS,

    HASHED_TURNS = 24,
    BIT = 256, /* surprise is counted in these parts of a bit, rounded down */
};

struct fingerprinter {
    const struct rules *rules;
    uint32_t kind_bits, stream_turns; /* a stream is as many draws as fit in 63 bits */
    uint16_t cell_surprise[BOARD_CELLS + 1];
    uint16_t tile_surprise[][KIND_LIMIT];
};

struct fingerprinter *fingerprinter_new(const struct rules *rules)
{
    struct fingerprinter *tables = calloc(1, sizeof *tables + rules->states * sizeof *tables->tile_surprise);
    if (!tables)
        return NULL;
    tables->rules = rules;
    tables->kind_bits = tally_kind_bits(rules);
    tables->stream_turns = 63 / tally_kind_bits(rules);
    for (int free = 1; free <= BOARD_CELLS; free++)
        tables->cell_surprise[free] = (uint16_t)(BIT * log2(free));
    for (int state = 0; state < rules->states; state++)
        for (int kind = 0; kind < rules->kinds; kind++)
            if (rules->supply[state].weight[kind])
                tables->tile_surprise[state][kind] =
                    (uint16_t)(BIT *
                               log2((double)rules->supply[state].total / rules->supply[state].weight[kind]));
    return tables;
}

static uint32_t at_most(uint32_t value, uint32_t limit)
{
    return value < limit ? value : limit;
}

/* Two bits less than the surprise pay for the collisions. */
static uint64_t key(uint64_t hash, int hash_bits, uint32_t surprise)
{
    const uint32_t pairs_of_bits = surprise / (2 * BIT);
    return hash >> (64 - hash_bits) << RARITY_BITS |
           at_most(pairs_of_bits - (pairs_of_bits > 0), RARITIES - 1);
}

__attribute__((always_inline)) static inline fingerprint take_fingerprint(const struct fingerprinter *tables,
                                                                          const struct audited_game *game)
{
    const uint32_t placed = game->placements;
    uint64_t stream = 1;
    uint32_t stream_surprise = 0, cell_surprise = 0;
    for (size_t i = 0, end = at_most(placed, tables->stream_turns); i < end; i++) {
        const long kind = (long)tables->rules->tile_kind[game->turns[i].tile];
        if (kind < 0)
            continue;
        stream = stream << tables->kind_bits | kind;
        stream_surprise += tables->tile_surprise[game->contexts[i].supply_state][kind];
    }
    uint64_t moves = stream = scramble(stream);
    for (size_t i = 0, end = at_most(placed, HASHED_TURNS); i < end; i++) {
        moves = (moves ^ (game->turns[i].slide | game->turns[i].cell << 8)) * 0x9E3779B97F4A7C15;
        cell_surprise += tables->cell_surprise[__builtin_popcountl(game->contexts[i].landing)];
    }
    const uint32_t game_surprise =
        at_most(stream_surprise, STREAM_HASH_BITS * BIT) + at_most(cell_surprise, GAME_HASH_BITS * BIT);
    return (fingerprint)key(stream, STREAM_HASH_BITS, at_most(stream_surprise, STREAM_HASH_BITS * BIT))
               << STREAM_SHIFT |
           (fingerprint)key(scramble(moves), GAME_HASH_BITS, game_surprise) << GAME_SHIFT;
}

#ifdef HAVE_VECTOR_CODE
AVX2 static fingerprint fingerprint_avx2(const struct fingerprinter *tables, const struct audited_game *game)
{
    return take_fingerprint(tables, game);
}
#endif

fingerprint fingerprint_game(const struct fingerprinter *fingerprinter, const struct audited_game *game)
{
#ifdef HAVE_VECTOR_CODE
    if (fingerprinter->rules->vector)
        return fingerprint_avx2(fingerprinter, game);
#endif
    return take_fingerprint(fingerprinter, game);
}

static void insertion_sort(fingerprint *fingerprints, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const fingerprint print = fingerprints[i];
        size_t at = i;
        for (; at && fingerprints[at - 1] > print; at--)
            fingerprints[at] = fingerprints[at - 1];
        fingerprints[at] = print;
    }
}

/*
 * American flag sort (McIlroy, Bostic and McIlroy, 1993): linear whatever the input,
 * and with no second array.
 */
static void sort_from_byte(fingerprint *fingerprints, size_t count, int shift)
{
    if (count < 48 || shift < 0) {
        insertion_sort(fingerprints, count);
        return;
    }
    uint32_t end[256] = {0}, next[256];
    for (size_t i = 0; i < count; i++)
        end[(uint8_t)(fingerprints[i] >> shift)]++;
    for (uint32_t digit = 0, total = 0; digit < 256; digit++) {
        next[digit] = total;
        end[digit] = total += end[digit];
    }
    for (uint32_t digit = 0, start = 0; digit < 256; start = end[digit++]) {
        while (next[digit] < end[digit]) {
            /* Each swap puts one in its place, and they do not wait for each other. */
            for (uint32_t i = next[digit]; i < end[digit]; i++) {
                const fingerprint print = fingerprints[i];
                const uint32_t home = next[(uint8_t)(print >> shift)]++;
                fingerprints[i] = fingerprints[home];
                fingerprints[home] = print;
            }
        }
        if (end[digit] - start > 1)
            sort_from_byte(fingerprints + start, end[digit] - start, shift - 8);
    }
}

struct repeats {
    uint64_t different;
    struct repeated {
        uint64_t count;
        uint32_t first, again; /* the earliest game that repeats one */
    } by_rarity[RARITIES];
};

static void add_repeated(struct repeated *sum, struct repeated more)
{
    if (more.count && (!sum->count || more.again < sum->again))
        *sum = (struct repeated){sum->count, more.first, more.again};
    sum->count += more.count;
}

/* Counts the runs that are equal from `shift` up. */
static void find_repeats(const fingerprint *fingerprints, size_t count, int shift, struct repeats *repeats)
{
    for (size_t start = 0, end; start < count; start = end, repeats->different++) {
        struct repeated run = {.first = UINT32_MAX, .again = UINT32_MAX};
        for (end = start; end < count && fingerprints[end] >> shift == fingerprints[start] >> shift; end++) {
            const uint32_t number = (uint32_t)fingerprints[end] & ((1U << NUMBER_BITS) - 1);
            run.again = number < run.first ? run.first : at_most(number, run.again);
            run.first = at_most(number, run.first);
        }
        run.count = end - start - 1;
        add_repeated(&repeats->by_rarity[(fingerprints[start] >> shift) % RARITIES], run);
    }
}

/*
 * Whatever the player does, a game repeats one given earlier game with at most the chance of that
 * game's draws. So the chances of all repeats at some rarity or above add up to at most games x
 * different games x that chance.
 */
static void audit_by_rarity(const fingerprint *fingerprints, size_t count, int shift, const char *what,
                            const char *advice, struct audit_result *result)
{
    enum {
        TOP = 42
    };
    struct repeats repeats = {0};
    find_repeats(fingerprints, count, shift, &repeats);
    struct repeated rarer = {0};
    for (int rarity = RARITIES - 1; rarity > 0; rarity--) {
        add_repeated(&rarer, repeats.by_rarity[rarity]);
        const double expected = ldexp((double)count * (double)repeats.different, -2 * rarity);
        if (rarity > TOP || rarity % 2 ||
            !audit_result_add(result, excess_evidence((double)rarer.count, expected)))
            continue;
        audit_result_describe(result,
                              "%" PRIu64 " game%s of %zu %s; the first is game %u, which repeats game %u.",
                              rarer.count, text_plural(rarer.count), count, what, rarer.again, rarer.first);
        audit_result_advise(result, "Chance would give at most %.2g. %s", expected, advice);
    }
}

void audit_repeats(fingerprint *fingerprints, size_t count, struct audit_result *games,
                   struct audit_result *streams)
{
    sort_from_byte(fingerprints, count, 120);
    audit_by_rarity(
        fingerprints, count, GAME_SHIFT, "began with exactly the same moves as an earlier one",
        "Seed the generator once, not for each game, and do not join runs that had the same seed.", games);
    audit_by_rarity(
        fingerprints, count, STREAM_SHIFT, "drew the same tiles, in the same order, as an earlier one",
        "Seed the generator once, when the program starts, and not again for each game.", streams);
}
