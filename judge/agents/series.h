/* A series of games between built-in agents, interleaved and on several threads, reported in order. */
#pragma once

#include "judge/agents/agent.h"
#include "validator/statistics/summary.h"

struct series {
    const struct rules *rules;
    const struct agent *player;
    const struct agent *adversary; /* NULL for the random environment */
    uint64_t seed;
    uint64_t games; /* numbered from 1 */
    int threads;    /* 0 counts as 1 */
    int until;      /* a game is left unfinished once it has this tile; 0 plays every game out */
    bool logged;

    /* Called for each game in order, by one thread at a time. `line` is its log line, or empty unless
     * `logged`. False stops the series. */
    bool (*finished)(void *context, const struct game_outcome *outcome, const struct strbuf *line,
                     struct error *error);
    /* If set, games are played one at a time, and it sees each position in which the player is to slide or
     * the game is over. `placed` is the cell of the newest tile. */
    void (*watch)(void *context, uint64_t game, const struct position *position, int placed);
    void *context;
};

bool series_play(const struct series *series, struct error *error);
