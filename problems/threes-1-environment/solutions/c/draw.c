#include "game.h"

/* The tiles still in the bag are the first `left`. It is full again every three tiles, and in a new game. */
int draw(int placed)
{
    static int bag[3] = {1, 2, 3};
    const int left = 3 - placed % 3, pick = random_below(left), tile = bag[pick];
    bag[pick] = bag[left - 1];
    bag[left - 1] = tile;
    return tile;
}
