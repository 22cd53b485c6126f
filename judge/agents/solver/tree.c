/*
 * Two passes over the layers. The first goes up from the empty board and finds what can be reached. The
 * second comes down, so that the value of every move's outcome is known before it is needed.
 */
#include "judge/agents/solver/tree.h"

/* The index of the first layer of at least that rank. */
static size_t search_layers(const struct tree *tree, uint64_t rank)
{
    size_t low = 0, high = tree->layers.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (tree->layers.item[middle]->rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct layer *tree_layer(const struct tree *tree, uint64_t rank)
{
    const size_t at = search_layers(tree, rank);
    return at < tree->layers.count && tree->layers.item[at]->rank == rank ? tree->layers.item[at] : NULL;
}

const struct node *tree_node(const struct tree *tree, size_t index)
{
    size_t low = 0, high = tree->layers.count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (tree->layers.item[middle]->first <= index)
            low = middle;
        else
            high = middle;
    }
    return &tree->layers.item[low]->nodes[index - tree->layers.item[low]->first];
}

/* Finds the layer or adds it. NULL if memory ran out. */
static struct layer *open_layer(struct tree *tree, uint64_t rank)
{
    const size_t at = search_layers(tree, rank);
    if (at < tree->layers.count && tree->layers.item[at]->rank == rank)
        return tree->layers.item[at];
    if (!vec_reserve(&tree->layers, 1))
        return NULL;
    struct layer *layer = calloc(1, sizeof *layer);
    if (!layer)
        return NULL;
    layer->rank = rank;
    memmove(tree->layers.item + at + 1, tree->layers.item + at,
            (tree->layers.count++ - at) * sizeof(struct layer *));
    return tree->layers.item[at] = layer;
}

enum {
    NEIGHBORS = 61
};

/* The few layers that one layer's moves lead to, remembered so that each is searched for about once. */
struct neighbors {
    uint64_t rank;
    struct layer *layer[NEIGHBORS];
};

static inline struct layer *neighbor(struct tree *tree, struct neighbors *neighbors, uint32_t rise)
{
    struct layer **known = &neighbors->layer[rise % NEIGHBORS];
    if (!*known || (*known)->rank != neighbors->rank + rise)
        *known = open_layer(tree, neighbors->rank + rise);
    return *known;
}

static bool expand_node(struct tree *tree, struct neighbors *neighbors, struct node *node)
{
    struct step steps[STEP_LIMIT];
    const int count = solver_state_steps(tree->rules, &node->state, steps);
    node->over = count == 0;
    tree->states += !node->state.landing;
    tree->afterstates += node->last_slides != 0;
    for (const struct step *step = steps; step < steps + count; step++) {
        struct layer *layer = neighbor(tree, neighbors, step->rise);
        const uint32_t before = layer ? layer->count : 0;
        struct node *next = layer ? layer_add(layer, &step->to) : NULL;
        if (!next)
            return false;
        tree->nodes += layer->count - before;
        next->last_slides |= step->direction == NO_SLIDE ? 0 : 1U << step->direction;
    }
    return true;
}

static bool expand(struct tree *tree, struct error *error)
{
    const struct position start = position_start(tree->rules);
    const struct solver_state root = solver_state_of(tree->rules, &start);
    struct layer *bottom = open_layer(tree, solver_state_rank(tree->rules, &root));
    if (!bottom || !layer_add(bottom, &root))
        return error_no_memory(error);
    tree->nodes = 1;
    for (size_t at = 0, first = 0; at < tree->layers.count; at++) {
        struct layer *layer = tree->layers.item[at];
        struct neighbors neighbors = {.rank = layer->rank};
        layer->first = first;
        first += layer->count;
        for (uint32_t i = 0; i < layer->count; i++) {
            if (!expand_node(tree, &neighbors, &layer->nodes[i]))
                return error_no_memory(error);
            if (tree->nodes > TREE_NODE_LIMIT)
                return error_set(error,
                                 "the game has more than the %d million positions that the solver takes; use "
                                 "fewer cells or kinds of tile, a smaller bag, or no bonus tiles",
                                 TREE_NODE_LIMIT / 1000000);
        }
    }
    return true;
}

/* A node's moves, and where each leads. */
struct moves {
    int count;
    struct step step[STEP_LIMIT];
    const struct node *next[STEP_LIMIT];
};

static double move_value(const struct moves *moves, int i)
{
    return moves->step[i].gain + moves->next[i]->expected;
}

static bool find_spans(struct tree *tree, struct node *node, const struct moves *moves, struct error *error)
{
    const bool slides = !node->state.landing;
    struct span_set set;
    set.count = node->over;
    set.span[0] = (struct span){0, 0};
    bool fits = true;
    for (int i = 0; i < moves->count && fits; i++) {
        const struct node *next = moves->next[i];
        const struct branch branch = {tree_spans(tree, next), next->span_count, moves->step[i].gain};
        if (!slides || move_value(moves, i) >= node->expected - TREE_TIE)
            fits = span_set_join(&set, branch, slides);
    }
    node->first_span = tree->spans.count;
    node->span_count = set.count;
    if (!fits || node->first_span > TREE_SPAN_LIMIT)
        return error_set(error, "slides tie so often that there are too many right answers to list");
    vec_append(&tree->spans, set.span, set.count);
    return !tree->spans.failed || error_no_memory(error);
}

static bool evaluate_node(struct tree *tree, struct neighbors *neighbors, struct node *node,
                          struct error *error)
{
    struct moves moves;
    moves.count = solver_state_steps(tree->rules, &node->state, moves.step);
    double expected = 0;
    for (int i = 0; i < moves.count; i++) {
        moves.next[i] = layer_find(neighbor(tree, neighbors, moves.step[i].rise), &moves.step[i].to);
        const double value = move_value(&moves, i);
        if (node->state.landing)
            expected += moves.step[i].chance * value;
        else if (value > expected)
            expected = value;
    }
    node->expected = expected;
    return !tree_has_spans(tree) || find_spans(tree, node, &moves, error);
}

static bool evaluate(struct tree *tree, struct error *error)
{
    for (size_t at = tree->layers.count; at--;) {
        struct layer *layer = tree->layers.item[at];
        struct neighbors neighbors = {.rank = layer->rank};
        for (uint32_t i = 0; i < layer->count; i++)
            if (!evaluate_node(tree, &neighbors, &layer->nodes[i], error))
                return false;
    }
    return true;
}

static bool check_rules(const struct rules *rules, struct error *error)
{
    const char *game = game_names[rules->spec.game];
    if (rules->cells > SOLVER_CELLS)
        return error_set(error, "the solver takes boards of up to %d cells, not %d; try \"%s-2x3\"",
                         SOLVER_CELLS, rules->cells, game);
    return rules->spec.chooser == CHOOSER_RANDOM ||
           error_set(error, "the solver takes random tiles, not an adversary's; try \"%s-2x3\"", game);
}

struct tree *tree_solve(const struct rules *rules, struct error *error)
{
    AUTO_TREE struct tree *tree = calloc(1, sizeof *tree);
    if (!tree) {
        error_format(error, "out of memory");
        return NULL;
    }
    tree->rules = rules;
    if (check_rules(rules, error) && expand(tree, error) && evaluate(tree, error))
        return TAKE(tree);
    error_format_prefix(error, "cannot solve \"%s\"", rules->spec.name);
    return NULL;
}

void tree_close(struct tree **tree)
{
    struct tree *own = *tree;
    if (!own)
        return;
    for (size_t at = 0; at < own->layers.count; at++) {
        layer_free(own->layers.item[at]);
        free(own->layers.item[at]);
    }
    vec_free(&own->layers);
    vec_free(&own->spans);
    free(TAKE(*tree));
}
