/* How games become a match's result. Offline tournaments and the live arena both score this way. */
#pragma once

#include "judge/referee/duel_game.h"
#include "judge/tournament/match.h"

/* The match in which `first` is the player of games[0], and `second` the player of games[1]. */
static inline struct match match_from_games(uint32_t first, uint32_t second, const struct duel_game games[2])
{
    struct match match = {{first, second}, .points = duel_points(&games[0], &games[1])};
    for (int side = 0; side < 2; side++)
        match.forfeits[side] =
            duel_forfeited_by(&games[side], AGENT_PLAYER) + duel_forfeited_by(&games[!side], AGENT_ADVERSARY);
    return match;
}

/* A bye in a Swiss tournament counts as this, once for each match that a pair plays. */
static inline struct match match_from_bye(uint32_t entrant)
{
    return (struct match){{entrant, BYE}, .points = 1};
}
