/*
 * Playing by a network that rates states, or a state's slides, where network.h rates afterstates. These are
 * the other two learners of Szubert and Jaśkowski (2014).
 */
#pragma once

#include "judge/agents/network.h"

/* The weights of a state. Under LEARNER_Q they are those of `slide`, which the others ignore. */
void state_select(const struct network *network, const struct board *board, int hint, enum direction slide,
                  struct selection *selection);

/* Under LEARNER_Q, the value of the best of the `legal` slides. `choice` gets the first of equals. */
float state_best_q(const struct network *network, const struct board *board, int hint, unsigned legal,
                   enum direction *choice);

/* As network_choose, for any learner. Where states are rated, `values` gets that of each turn's state. */
void learner_choose(const struct network *network, const struct rules *rules, struct decision *turns,
                    size_t count, float *values);
