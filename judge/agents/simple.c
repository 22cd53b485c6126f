/* The players that do not search. */
#include "judge/agents/kind.h"
#include "judge/agents/state_values.h"

void slide_at_random(struct agent_context *agent_context, struct decision *turns, size_t count)
{
    (void)agent_context;
    for (struct decision *turn = turns; turn < turns + count; turn++) {
        const unsigned legal = turn->slides->legal;
        turn->choice = cells_select(legal, random_below(turn->random, cells_count(legal)));
    }
}

/* Left, up, right, down, passing over those that are illegal. */
void slide_in_cycle(struct agent_context *agent_context, struct decision *turns, size_t count)
{
    (void)agent_context;
    for (struct decision *turn = turns; turn < turns + count; turn++) {
        int direction = turn->position->last_slide == NO_SLIDE ? DOWN : turn->position->last_slide;
        do
            direction = (direction + 1) % DIRECTIONS;
        while (!(turn->slides->legal >> direction & 1));
        turn->choice = direction;
    }
}

void slide_greedily(struct agent_context *agent_context, struct decision *turns, size_t count)
{
    (void)agent_context;
    for (struct decision *turn = turns; turn < turns + count; turn++) {
        const struct slides *slides = turn->slides;
        turn->choice = __builtin_ctz(slides->legal);
        for (int direction = 0; direction < DIRECTIONS; direction++)
            if (slides->legal >> direction & 1 && slides->reward[direction] > slides->reward[turn->choice])
                turn->choice = direction;
    }
}

void slide_by_network(struct agent_context *agent_context, struct decision *turns, size_t count)
{
    learner_choose(agent_context->agent->network, agent_context->agent->rules, turns, count, NULL);
}
