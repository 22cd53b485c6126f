#include "judge/agents/solver/layer.h"

#include <stdlib.h>

enum {
    SLOTS_PER_NODE = 4
};

/* The slot that holds the state, or the empty one where it belongs. */
static inline uint32_t *find_slot(const struct layer *layer, const struct solver_state *state)
{
    const uint64_t golden = 0x9E3779B97F4A7C15;
    const uint32_t mask = SLOTS_PER_NODE * layer->capacity - 1;
    uint64_t hash;
    memcpy(&hash, state, sizeof hash);
    hash = (hash + state->supply * golden) * golden;
    hash = (hash ^ hash >> 32) * golden;
    for (uint32_t at = hash >> 32;; at++) {
        uint32_t *slot = &layer->slots[at & mask];
        if (!*slot || memcmp(&layer->nodes[*slot - 1].state, state, sizeof *state) == 0)
            return slot;
    }
}

struct node *layer_find(const struct layer *layer, const struct solver_state *state)
{
    const uint32_t found = layer->count ? *find_slot(layer, state) : 0;
    return found ? &layer->nodes[found - 1] : NULL;
}

static bool grow(struct layer *layer)
{
    const uint32_t capacity = layer->capacity ? 2 * layer->capacity : 16;
    uint32_t *slots = calloc((size_t)SLOTS_PER_NODE * capacity, sizeof *slots);
    struct node *nodes = slots ? realloc(layer->nodes, capacity * sizeof *nodes) : NULL;
    if (!nodes) {
        free(slots);
        return false;
    }
    free(layer->slots);
    layer->slots = slots;
    layer->nodes = nodes;
    layer->capacity = capacity;
    for (uint32_t i = 0; i < layer->count; i++)
        *find_slot(layer, &nodes[i].state) = i + 1;
    return true;
}

struct node *layer_add(struct layer *layer, const struct solver_state *state)
{
    if (layer->count == layer->capacity && !grow(layer))
        return NULL;
    uint32_t *slot = find_slot(layer, state);
    if (!*slot) {
        layer->nodes[layer->count++] = (struct node){.state = *state};
        *slot = layer->count;
    }
    return &layer->nodes[*slot - 1];
}

void layer_free(struct layer *layer)
{
    free(layer->nodes);
    free(layer->slots);
}
