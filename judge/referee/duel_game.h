/* A game between two entrants, and how the two games of a match are scored. */
#pragma once

#include "judge/referee/live_game.h"

extern const char *const duel_role_names[]; /* "player", "adversary", NULL */

struct duel_game {
    uint32_t entrant[DUEL_ROLES];
    uint64_t number; /* what the programs are told */
    uint64_t stream; /* of the seed: the two games of a match share one, and no other game has it */

    /* Once it is played: */
    struct game_outcome outcome;
    enum verdict verdict;      /* AC, or why it was forfeited */
    enum agent_role forfeiter; /* unless AC */
    char *reason, *details;    /* owned, and either may be NULL */
    /* Its share, by moves, of the time that each program was charged, and each program's peak. */
    double cpu_seconds[DUEL_ROLES], peak_memory_mb[DUEL_ROLES];
    double slowdown[DUEL_ROLES]; /* each program's timing_slowdown; 0 if it is not known */
};

/* Sets `outcome`, `verdict` and `forfeiter` from a game that is over. */
void duel_game_set_result(struct duel_game *game, const struct live_game *live);
void duel_game_free(struct duel_game *game);

static inline bool duel_forfeited_by(const struct duel_game *game, enum agent_role role)
{
    return game->verdict != VERDICT_AC && game->forfeiter == role;
}

static inline uint32_t duel_moves(const struct duel_game *game, enum agent_role role)
{
    return role == AGENT_PLAYER ? game->outcome.slides : game->outcome.placements;
}

/*
 * The points of `first`'s player from the match of these two games: 1, 0.5 or 0. The higher score wins. A
 * game that its player forfeits ranks below every score, and one that its adversary forfeits above, so
 * failing never gains. Only `outcome.score`, `verdict` and `forfeiter` are read.
 */
double duel_points(const struct duel_game *first, const struct duel_game *second);
