/*
 * Monte Carlo tree search by UCT (Kocsis and Szepesvári, "Bandit based Monte-Carlo planning", 2006).
 *
 * A node is a state. A simulation walks down the tree, drawing each new tile at its true odds, adds the first
 * state that the tree lacks, and plays on at random to the end of the game. The tree is new for each slide,
 * and its draws come from the player's stream, so it never sees the game's own tiles.
 */
#include <math.h>
#include <stdlib.h>

#include "judge/agents/kind.h"

struct mcts_node {
    struct mcts_edge {
        double gain; /* the sum, over its visits, of the score that was still gained */
        uint32_t visits;
        uint32_t child; /* the first of a list; 0, which is the root, for none */
    } edge[DIRECTIONS];
    uint64_t score;
    uint32_t parent, sibling;
    uint8_t slide; /* this and `placement` lead to it from its parent */
    struct placement placement;
};

struct search {
    const struct agent *agent;
    struct mcts_node *nodes;
    uint32_t count;
    struct environment environment;
    struct random *random;
};

bool mcts_prepare(struct agent_context *agent_context, struct error *error)
{
    agent_context->nodes = calloc(agent_context->agent->simulations + 1, sizeof *agent_context->nodes);
    return agent_context->nodes || error_no_memory(error);
}

/* Makes the slide and places a tile. `slides` then belongs to the new state. */
static struct placement step(struct search *search, struct position *position, struct slides *slides,
                             int slide)
{
    const struct rules *rules = search->agent->rules;
    position_slide(rules, position, slide, &slides->after[slide], slides->reward[slide]);
    const struct placement drawn = environment_draw(&search->environment, rules, position);
    position_place(rules, position, drawn.cell, drawn.tile, drawn.hint);
    board_slide_all(rules, &position->board, slides);
    return drawn;
}

/* UCB1. Gains have no fixed range, so the bonus is in proportion to the node's mean gain. */
static int select_slide(const struct mcts_node *node, unsigned legal, double exploration)
{
    double gain = 0, visits = 0, best = -1;
    for (unsigned left = legal; left; left &= left - 1) {
        const struct mcts_edge *edge = &node->edge[__builtin_ctz(left)];
        if (!edge->visits)
            return __builtin_ctz(left);
        gain += edge->gain;
        visits += edge->visits;
    }
    const double scale = exploration * fmax(gain / visits, 1);
    const double log_visits = (float)log(visits); /* rounded, as libraries differ in the last bit */
    int choice = __builtin_ctz(legal);
    for (; legal; legal &= legal - 1) {
        const struct mcts_edge *edge = &node->edge[__builtin_ctz(legal)];
        const double bound = edge->gain / edge->visits + scale * sqrt(log_visits / edge->visits);
        if (bound > best) {
            best = bound;
            choice = __builtin_ctz(legal);
        }
    }
    return choice;
}

/* Returns the node at which the walk leaves the tree: a new one, or the end of a game. */
static uint32_t descend(struct search *search, struct position *position, struct slides *slides)
{
    struct mcts_node *nodes = search->nodes;
    uint32_t at = 0;
    while (slides->legal) {
        const int slide = select_slide(&nodes[at], slides->legal, search->agent->exploration);
        const struct placement drawn = step(search, position, slides, slide);
        uint32_t *first = &nodes[at].edge[slide].child, child = *first;
        while (child && !placement_equal(nodes[child].placement, drawn))
            child = nodes[child].sibling;
        if (!child) {
            nodes[search->count] = (struct mcts_node){.score = position_score(search->agent->rules, position),
                                                      .parent = at,
                                                      .sibling = *first,
                                                      .slide = slide,
                                                      .placement = drawn};
            return *first = search->count++;
        }
        at = child;
    }
    return at;
}

static void simulate(struct search *search, struct position position, struct slides slides)
{
    struct mcts_node *nodes = search->nodes;
    uint32_t at = descend(search, &position, &slides);
    while (slides.legal)
        step(search, &position, &slides,
             cells_select(slides.legal, random_below(search->random, cells_count(slides.legal))));
    const uint64_t score = position_score(search->agent->rules, &position);
    for (; at; at = nodes[at].parent) {
        struct mcts_node *parent = &nodes[nodes[at].parent];
        parent->edge[nodes[at].slide].gain += (double)score - (double)parent->score;
        parent->edge[nodes[at].slide].visits++;
    }
}

/* The most visited, and of those the one that gained most. */
static enum direction best_slide(const struct mcts_node *root, unsigned legal)
{
    const struct mcts_edge *best = &root->edge[__builtin_ctz(legal)];
    for (const struct mcts_edge *edge = best; edge < root->edge + DIRECTIONS; edge++)
        if (edge->visits > best->visits || (edge->visits == best->visits && edge->gain > best->gain))
            best = edge;
    return (enum direction)(best - root->edge);
}

void slide_by_mcts(struct agent_context *agent_context, struct decision *turns, size_t count)
{
    const struct agent *agent = agent_context->agent;
    for (struct decision *turn = turns; turn < turns + count; turn++) {
        const uint64_t high = random_word(turn->random), seed = high << 32 | random_word(turn->random);
        struct search search = {agent, agent_context->nodes, 1, environment_start(seed, 0), turn->random};
        search.nodes[0] = (struct mcts_node){.score = position_score(agent->rules, turn->position)};
        for (uint32_t i = 0; cells_count(turn->slides->legal) > 1 && i < agent->simulations; i++)
            simulate(&search, *turn->position, *turn->slides);
        turn->choice = best_slide(search.nodes, turn->slides->legal);
    }
}
