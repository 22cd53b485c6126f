/* Takes the slide that is best on average. */
#include "agent.h"
#include "search.h"

void player_start(void)
{
    values_load();
}

int player_choose(const struct board *board, int hint)
{
    int way, empty = 0;
    bool safe = false;
    for (int cell = 0; cell < CELLS; cell++) {
        empty += !board->cell[cell];
        safe |= plan.only_below && board->cell[cell] >= plan.only_below;
    }
    safe |= plan.only_with_empty && empty > plan.only_with_empty;
    search(board, hint, safe ? 1 : plan.depth, false, &way);
    return way;
}
