#include "game.h"

static int merge(int a, int b)
{
    const int larger = a > b ? a : b;
    return a - b == 1 || b - a == 1 || larger == 1 ? larger + 1 : 0;
}

static int reward(int tile)
{
    static int faces[40] = {1, 1};
    return faces[tile] ? faces[tile] : (faces[tile] = reward(tile - 1) + reward(tile - 2));
}

const struct game game = {.opening = 2, .depth = 1, .merge = merge, .reward = reward};
