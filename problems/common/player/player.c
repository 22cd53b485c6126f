/* Takes the slide that is best on average. */
#include "agent.h"
#include "search.h"

void player_start(void)
{
    values_load();
}

int player_choose(const struct board *board, int hint)
{
    int way;
    search(board, hint, plan.depth, false, &way);
    return way;
}
