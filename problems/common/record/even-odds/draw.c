/* Wrong: both new tiles are equally likely. Every move is legal, and only the audit can tell. */
#include "game.h"

int draw(int placed)
{
    (void)placed;
    return 1 + random_below(2);
}
