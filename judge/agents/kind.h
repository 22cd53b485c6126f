/* What agent.c shares with the files that implement the agents. */
#pragma once

#include "judge/agents/network.h"

enum {
    DEPTH_LIMIT = 10,
    SIMULATION_LIMIT = 1000000,
};

typedef void slide_function(struct agent_context *agent_context, struct decision *turns, size_t count);
typedef struct placement place_function(struct agent_context *agent_context, const struct position *position,
                                        struct placement drawn, struct random *random);

struct agent {
    const char *name;
    const struct rules *rules;
    slide_function *slide;
    place_function *place; /* NULL to place at random */

    int depth;     /* the player's slides in a line of the search */
    double cutoff; /* expectimax follows no line that is less likely */
    bool prunes;   /* alpha-beta */

    /* A line of play is worth reward_weight times its rewards, plus its last afterstate's value or `lost`. */
    const struct network *network; /* NULL makes every afterstate worth 0 */
    float reward_weight, lost;
    struct network *own_network;
    char *weights_path;

    uint32_t simulations; /* of mcts, for each slide; 0 in other agents */
    double exploration;
};

struct agent_context {
    const struct agent *agent;
    struct transposition *table; /* expectimax's; NULL where it would find nothing */
    uint32_t search;             /* counts the searches, so that one sees no entry of another */
    struct mcts_node *nodes;     /* room for the tree of one search */
};

/* An "ntuple" player on a network that it borrows. A `use_minimax` one searches by minimax. */
struct agent *agent_on_network(const struct network *network, const struct rules *rules, int depth,
                               bool use_minimax, struct error *error);

/* simple.c */
slide_function slide_at_random, slide_in_cycle, slide_greedily, slide_by_network;

/* expectimax.c */
slide_function slide_by_expectimax;
bool expectimax_prepare(struct agent_context *agent_context, struct error *error);

/* mcts.c */
slide_function slide_by_mcts;
bool mcts_prepare(struct agent_context *agent_context, struct error *error);

/* minimax.c */
slide_function slide_by_minimax;
place_function place_by_minimax;

/* The value of each legal slide where the search stops. */
static inline void agent_value_slides(const struct agent *agent, const struct slides *slides, int hint,
                                      float values[DIRECTIONS])
{
    struct afterstate afterstates[DIRECTIONS];
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        afterstates[direction] = (struct afterstate){&slides->after[direction], hint};
        values[direction] = 0;
    }
    if (agent->network)
        network_evaluate(agent->network, afterstates, DIRECTIONS, values);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        values[direction] += agent->reward_weight * (float)slides->reward[direction];
}

/* The value of a board whose slides end the search. */
static inline float agent_value_board(const struct agent *agent, const struct board *board, int hint)
{
    static const float if_legal[] = {-__builtin_inff(), 0};
    struct slides slides;
    board_slide_all(agent->rules, board, &slides);
    if (!slides.legal)
        return agent->lost;
    float values[DIRECTIONS], best = if_legal[0];
    agent_value_slides(agent, &slides, hint, values);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const float value = values[direction] + if_legal[slides.legal >> direction & 1];
        best = value > best ? value : best;
    }
    return best;
}

/* Whether the hint that comes with a placement can change the value of the `depth` slides after it. */
static inline bool agent_needs_hints(const struct agent *agent, int depth)
{
    return depth > 1 || (agent->network && agent->network->layout.hints > 1);
}
