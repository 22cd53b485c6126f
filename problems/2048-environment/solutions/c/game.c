#include "game.h"

static int merge(int a, int b)
{
    return a == b ? a + 1 : 0;
}

static int reward(int tile)
{
    return 1 << tile;
}

const struct game game = {.opening = 2, .depth = 2, .merge = merge, .reward = reward};
