/*
 * Seeded random streams: the ChaCha cipher (Bernstein, 2008) with 8 rounds, keyed by the seed. What a
 * stream has given tells nothing of what it will give, nor of the other streams. A seed gives the
 * same numbers everywhere.
 */
#pragma once

#include <stdint.h>

#include "validator/support/error.h"

/* What a stream is for. Streams of different uses, like those of different numbers, are independent. */
enum random_use {
    RANDOM_TILES,
    RANDOM_CELLS,
    RANDOM_PLAYER,
    RANDOM_ADVERSARY,
    RANDOM_OTHER,
};

struct random {
    uint64_t seed, number, block;
    uint32_t use;
    uint32_t left; /* unused words */
    uint32_t words[16];
};

static inline struct random random_stream(uint64_t seed, enum random_use use, uint64_t number)
{
    return (struct random){.seed = seed, .use = use, .number = number};
}

/* A secret seed from the kernel. */
bool random_fresh_seed(uint64_t *seed, struct error *error);

void random_refill(struct random *random);

static inline uint32_t random_word(struct random *random)
{
    if (!random->left)
        random_refill(random);
    return random->words[16 - random->left--];
}

/* Exactly uniform from 0 to bound - 1 (Lemire, "Fast random integer generation in an interval", 2019). */
static inline uint32_t random_below(struct random *random, uint32_t bound)
{
    uint64_t product = (uint64_t)random_word(random) * bound;
    while ((uint32_t)product < bound && (uint32_t)product < -bound % bound)
        product = (uint64_t)random_word(random) * bound;
    return product >> 32;
}

/* Uniform in [0, 1). */
static inline double random_fraction(struct random *random)
{
    return random_word(random) * 0x1p-32;
}
