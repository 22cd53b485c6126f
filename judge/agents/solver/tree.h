/*
 * The whole tree of a small game, with the exact value of every position. docs/kinds.md has the method.
 *
 * A tree is never changed once solved, so threads can share it.
 */
#pragma once

#include "judge/agents/solver/layer.h"
#include "judge/agents/solver/spans.h"
#include "validator/support/vec.h"

enum {
    TREE_NODE_LIMIT = 5000000,
    TREE_SPAN_LIMIT = 4 * TREE_NODE_LIMIT,
};

/* Slides whose expected values are this close are tied. Rounding errors of doubles stay far below it. */
#define TREE_TIE 1e-9

struct tree {
    const struct rules *rules;
    VEC(struct layer *) layers; /* by rising rank; the first holds only the empty board */
    size_t nodes;               /* states, afterstates and the positions of the opening */
    size_t states, afterstates;
    VEC(struct span) spans;
};

#define AUTO_TREE AUTO(tree_close)

/*
 * The rules must outlive the tree. Refuses an adversary, over SOLVER_CELLS cells, or over TREE_NODE_LIMIT
 * nodes.
 */
struct tree *tree_solve(const struct rules *rules, struct error *error);
/* Frees it and sets *tree to NULL. */
void tree_close(struct tree **tree);

/* NULL if no position has that rank. */
const struct layer *tree_layer(const struct tree *tree, uint64_t rank);
/* Every node has one index below tree->nodes. They rise with the rank. */
const struct node *tree_node(const struct tree *tree, size_t index);

/* Whether the tree has spans: only Threes! is asked for its worst and best. */
static inline bool tree_has_spans(const struct tree *tree)
{
    return rules_have_hints(tree->rules);
}

/* The node's span_count spans, still to gain. The first comes of breaking every tie in the order URDL. */
static inline const struct span *tree_spans(const struct tree *tree, const struct node *node)
{
    return tree->spans.item + node->first_span;
}
