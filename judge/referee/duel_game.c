#include "judge/referee/duel_game.h"

#include <math.h>

const char *const duel_role_names[] = {[AGENT_PLAYER] = "player", [AGENT_ADVERSARY] = "adversary", NULL};

void duel_game_set_result(struct duel_game *game, const struct live_game *live)
{
    game->outcome = live_game_outcome(live);
    game->verdict = live->forfeiter ? live->verdict : VERDICT_AC;
    game->forfeiter = live->forfeiter == live->setup.adversary ? AGENT_ADVERSARY : AGENT_PLAYER;
}

void duel_game_free(struct duel_game *game)
{
    free(TAKE(game->reason));
    free(TAKE(game->details));
}

static double ranking_score(const struct duel_game *game)
{
    if (game->verdict == VERDICT_AC)
        return (double)game->outcome.score;
    return game->forfeiter == AGENT_PLAYER ? -INFINITY : INFINITY;
}

double duel_points(const struct duel_game *first, const struct duel_game *second)
{
    return ranking_score(first) > ranking_score(second)   ? 1
           : ranking_score(first) < ranking_score(second) ? 0
                                                          : 0.5;
}
