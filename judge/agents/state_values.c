#include "judge/agents/state_values.h"

#include <math.h>

#include "judge/agents/chance.h"

void state_select(const struct network *network, const struct board *board, int hint, enum direction slide,
                  struct selection *selection)
{
    network_select(network, (struct afterstate){board, hint}, selection);
    for (uint32_t i = 0; network->learner == LEARNER_Q && i < network->layout.features; i++)
        selection->index[i] += network->slide_start[slide][i];
}

float state_best_q(const struct network *network, const struct board *board, int hint, unsigned legal,
                   enum direction *choice)
{
    struct selection selection;
    network_select(network, (struct afterstate){board, hint}, &selection);
    float best = -INFINITY;
    *choice = __builtin_ctz(legal);
    for (; legal; legal &= legal - 1) {
        const int slide = __builtin_ctz(legal);
        float value = 0;
        for (uint32_t i = 0; i < network->layout.features; i++)
            value += network->weights[selection.index[i] + network->slide_start[slide][i]];
        if (value > best) {
            best = value;
            *choice = slide;
        }
    }
    return best;
}

/* The mean value of the states that can follow an afterstate. One that ends the game is worth 0. */
static float mean_of_next_states(const struct network *network, const struct rules *rules,
                                 const struct position *after)
{
    struct chance chances[CHANCE_LIMIT];
    const int count = chances_list(rules, after, network->layout.hints > 1, chances);
    const bool fills_board = cells_count(board_empty_cells(rules, &after->board)) == 1;
    double sum = 0;
    for (const struct chance *chance = chances; chance < chances + count; chance++) {
        struct board boards[BOARD_CELLS];
        struct afterstate states[BOARD_CELLS];
        float values[BOARD_CELLS];
        size_t alive = 0;
        for (unsigned cells = after->landing; cells; cells &= cells - 1) {
            boards[alive] = after->board;
            boards[alive].cell[__builtin_ctz(cells)] = chance->tile;
            states[alive] = (struct afterstate){&boards[alive], chance->hint};
            alive += !fills_board || board_legal_slides(rules, &boards[alive]);
        }
        if (alive)
            network_evaluate(network, states, alive, values);
        for (size_t i = 0; i < alive; i++)
            sum += chance->probability * values[i];
    }
    return (float)(sum / cells_count(after->landing));
}

static float choose_by_states(const struct network *network, const struct rules *rules, struct decision *turn)
{
    const struct slides *slides = turn->slides;
    float best = -INFINITY, own;
    turn->choice = __builtin_ctz(slides->legal);
    for (unsigned legal = slides->legal; legal; legal &= legal - 1) {
        const int slide = __builtin_ctz(legal);
        struct position after = *turn->position;
        position_slide(rules, &after, slide, &slides->after[slide], 0);
        const float value = (float)slides->reward[slide] + mean_of_next_states(network, rules, &after);
        if (value > best) {
            best = value;
            turn->choice = slide;
        }
    }
    network_evaluate(network, &(struct afterstate){&turn->position->board, turn->position->hint}, 1, &own);
    return own;
}

void learner_choose(const struct network *network, const struct rules *rules, struct decision *turns,
                    size_t count, float *values)
{
    if (network->learner == LEARNER_AFTERSTATE) {
        network_choose(network, turns, count, values);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const struct position *position = turns[i].position;
        const float value = network->learner == LEARNER_Q
                                ? state_best_q(network, &position->board, position->hint,
                                               turns[i].slides->legal, &turns[i].choice)
                                : choose_by_states(network, rules, &turns[i]);
        if (values)
            values[i] = value;
    }
}
