/* Wrong: a new game goes on with what the last one left in the bag. */
#include "game.h"

int draw(int placed)
{
    (void)placed;
    static int bag[3] = {1, 2, 3}, left;
    left = left ? left : 3;
    const int pick = random_below(left), tile = bag[pick];
    bag[pick] = bag[--left];
    bag[left] = tile;
    return tile;
}
