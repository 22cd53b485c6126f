/* TD(0) on afterstates, backward from the end of each game. It uses the whole budget. */
#include "learner.h"

#include "network.h"

enum {
    LONGEST_GAME = 2048
};

static struct board boards[LONGEST_GAME], path[LONGEST_GAME]; /* the states and afterstates of this game */
static int length;

int learner_choose(const struct board *board, int hint)
{
    (void)hint;
    struct board after;
    float worth;
    return network_choose(board, &after, &worth);
}

int learner_train(const struct board *board, int hint, int reward)
{
    (void)hint, (void)reward;
    float worth;
    boards[length] = *board;
    return network_choose(board, &path[length++], &worth);
}

void learner_game_over(const struct board *board, int reward)
{
    (void)reward;
    for (const struct board *next = board; length; next = &boards[length]) {
        struct board after;
        float worth;
        network_choose(next, &after, &worth);
        network_learn(&path[--length], worth, 0.3F);
    }
}
