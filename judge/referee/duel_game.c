#include "judge/referee/duel_game.h"

#include <math.h>

const char *const duel_role_names[] = {[AGENT_PLAYER] = "player", [AGENT_ADVERSARY] = "adversary", NULL};

void duel_game_free(struct duel_game *game)
{
    free(TAKE(game->reason));
    free(TAKE(game->details));
}

static double worth(const struct duel_game *game)
{
    if (game->verdict == VERDICT_AC)
        return (double)game->outcome.score;
    return game->forfeiter == AGENT_PLAYER ? -INFINITY : INFINITY;
}

double duel_points(const struct duel_game *first, const struct duel_game *second)
{
    return worth(first) > worth(second) ? 1 : worth(first) < worth(second) ? 0 : 0.5;
}
