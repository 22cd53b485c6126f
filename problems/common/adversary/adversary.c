/* Makes the placement after which the player's best slides are worth least. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agent.h"
#include "search.h"

void adversary_start(void)
{
    values_load();
}

struct placement adversary_choose(const struct offer *offer)
{
    struct placement worst = {offer->cells[lrand48() % (long)strlen(offer->cells)], offer->tiles[0],
                              offer->hints[strlen(offer->hints) - 1]};
    float least = INFINITY;
    /* The opening is left to chance, so that the games differ. */
    for (const char *cell = offer->cells; offer->last_slide != ILLEGAL && *cell; cell++) {
        for (const char *tile = offer->tiles; *tile; tile++) {
            struct board board = offer->board;
            board.cell[digit(*cell)] = digit(*tile);
            for (const char *hint = offer->hints; *hint; hint++) {
                if (hint[0] == hint[1])
                    continue;
                int way;
                const float value = search(&board, digit(*hint), plan.adversary_depth, true, &way);
                if (value < least) {
                    least = value;
                    worst = (struct placement){*cell, *tile, *hint};
                }
            }
        }
    }
    return worst;
}
