#include "game.h"

int draw(int placed)
{
    (void)placed;
    return random_below(10) ? 1 : 2;
}
