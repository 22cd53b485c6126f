/* The nodes of one rank, in a hash table small enough to stay in the processor's cache while it is in use. */
#pragma once

#include "judge/agents/solver/solver_state.h"

struct node {
    struct solver_state state;
    uint8_t last_slides;             /* of an afterstate: bit d for each direction d that leads to it */
    bool over;                       /* a state with no legal slide */
    double expected;                 /* the score still to gain under best play */
    uint32_t first_span, span_count; /* see tree_spans */
};

/* Empty when all but the rank is zero. */
struct layer {
    uint64_t rank;
    size_t first; /* the nodes in all lower layers, once the tree is complete */
    struct node *nodes;
    uint32_t count, capacity;
    uint32_t *slots; /* each 0 or a node's index + 1 */
};

/* NULL if it is not there. */
struct node *layer_find(const struct layer *layer, const struct solver_state *state);
/* Finds the node or adds a zeroed one, which may move the others. NULL if memory ran out. */
struct node *layer_add(struct layer *layer, const struct solver_state *state);
void layer_free(struct layer *layer);
