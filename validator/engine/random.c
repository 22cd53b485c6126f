#include "validator/engine/random.h"

#include <sys/random.h> /* getentropy is here on macOS */
#include <unistd.h>

bool random_fresh_seed(uint64_t *seed, struct error *error)
{
    return getentropy(seed, sizeof *seed) == 0 || error_errno(error, "cannot get a random seed");
}

static inline uint32_t rotate(uint32_t word, int bits)
{
    return word << bits | word >> (32 - bits);
}

__attribute__((always_inline)) static inline void quarter_round(uint32_t *x, int a, int b, int c, int d)
{
    x[d] = rotate(x[d] ^ (x[a] += x[b]), 16);
    x[b] = rotate(x[b] ^ (x[c] += x[d]), 12);
    x[d] = rotate(x[d] ^ (x[a] += x[b]), 8);
    x[b] = rotate(x[b] ^ (x[c] += x[d]), 7);
}

void random_refill(struct random *random)
{
    /* "expand 32-byte k", the key, the block counter and the nonce. */
    const uint32_t input[16] = {0x61707865,     0x3320646E,           0x79622D32,
                                0x6B206574,     random->seed,         random->seed >> 32,
                                random->use,    [12] = random->block, random->block >> 32,
                                random->number, random->number >> 32};
    uint32_t x[16];
    for (int i = 0; i < 16; i++)
        x[i] = input[i];
    for (int round = 0; round < 8; round += 2) {
        quarter_round(x, 0, 4, 8, 12);
        quarter_round(x, 1, 5, 9, 13);
        quarter_round(x, 2, 6, 10, 14);
        quarter_round(x, 3, 7, 11, 15);
        quarter_round(x, 0, 5, 10, 15);
        quarter_round(x, 1, 6, 11, 12);
        quarter_round(x, 2, 7, 8, 13);
        quarter_round(x, 3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++)
        random->words[i] = x[i] + input[i];
    random->block++;
    random->left = 16;
}
