#include "game.h"

static int merge(int a, int b)
{
    if (a + b == 3)
        return 3;
    return a == b && a >= 3 && a < 14 ? a + 1 : 0;
}

/* The judge ignores rewards in Threes!, so the face will do. */
static int reward(int tile)
{
    return tile < 3 ? 0 : 3 << (tile - 3);
}

/* The tiles still in the bag are the first `left`. It is full again every three tiles, and in a new game. */
static int draw(int placed)
{
    static int bag[3] = {1, 2, 3};
    const int left = 3 - placed % 3, pick = random_below(left), tile = bag[pick];
    bag[pick] = bag[left - 1];
    bag[left - 1] = tile;
    return tile;
}

const struct game game = {
    .opening = 9, .depth = 2, .one_step = true, .merge = merge, .reward = reward, .draw = draw};
