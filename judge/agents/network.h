/*
 * An n-tuple network: an afterstate is worth the sum of one weight for each feature (Szubert and Jaśkowski,
 * "Temporal difference learning of n-tuple networks for the game 2048", 2014).
 */
#pragma once

#include "judge/agents/agent.h"
#include "judge/agents/layout.h"

enum {
    GROUP = 8 /* features whose indices are worked out together */
};

struct feature_group {
    _Alignas(32) uint8_t cells[2][4 * GROUP]; /* shuffles for each feature's first four cells, and its last */
    uint32_t table[GROUP];
    uint32_t block_bits[GROUP];
};

struct network {
    struct layout layout;
    uint32_t open_stages; /* the last open stage also serves the boards of those after it */
    float *weights;       /* [stage][hint - 1][set_size] */
    size_t size;
    uint64_t fingerprint; /* of the file that it was read from */
    bool vector, long_features;
    uint32_t groups;
    struct feature_group group[FEATURE_LIMIT / GROUP];
    enum learner learner;
    uint32_t slide_start[DIRECTIONS]
                        [FEATURE_LIMIT]; /* under LEARNER_Q, the part of the set for each feature */
};

/* With every weight 0 and one stage open. */
struct network *network_new(const struct layout *layout, const struct rules *rules, struct error *error);
void network_free(struct network **network);
/* A new network rates afterstates. See state_values.h for the others. The layout must be for that learner. */
void network_set_learner(struct network *network, enum learner learner);

/* Zeroed floats on huge pages, which take memory only once they are written. NULL if there is no room. */
float *weights_new(size_t count);
void weights_free(float *weights, size_t count);

struct afterstate {
    const struct board *board;
    int hint; /* the tile that will be placed on it */
};

/* The weights that an afterstate selects. */
struct selection {
    _Alignas(32) uint32_t index[FEATURE_LIMIT];
};

/* Also starts to fetch them, so it pays to select a little ahead. */
void network_select(const struct network *network, struct afterstate afterstate, struct selection *selection);
float network_sum(const struct network *network, const struct selection *selection);

/* Both of the above, for many afterstates. */
void network_evaluate(const struct network *network, const struct afterstate *afterstates, size_t count,
                      float *values);

/*
 * Answers each turn with the slide whose reward and afterstate are worth most, the first of equals. `values`,
 * unless NULL, gets each chosen afterstate's value.
 */
void network_choose(const struct network *network, struct decision *turns, size_t count, float *values);
