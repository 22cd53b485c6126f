/*
 * A session is a list of games between entrants, which the referee plays under FAULT_FORFEIT. Each entrant
 * gets a fresh box for each of its roles, so no session depends on another.
 *
 * The problem's `cpu_seconds` and `wall_seconds` are for one game in one role. A program gets their sum over
 * its games in the session.
 */
#pragma once

#include <stdatomic.h>

#include "judge/build/program.h"
#include "judge/referee/duel_game.h"

struct duelist {
    const char *name;
    const struct program *program;
};

struct duel_session {
    const struct rules *rules;
    uint64_t seed;
    const struct duelist *duelists; /* by entrant */
    struct duel_game *const *games;
    size_t count;
    int threads;              /* for built-in agents that search; 0 for one on each core */
    double stretch;           /* for the programs' limits of time, as in timing.h; 0 for none */
    struct run_times *timing; /* if set, gets that of all the programs together, even if play fails */
    const atomic_bool *stop;  /* may be NULL; once it is true, play ends at the next batch */

    /*
     * Gets each game, in order, with its line of a log. False ends play. The game's times are set later, and
     * it is still forfeited if a program turns out to have passed a limit.
     */
    bool (*finished)(void *context, struct duel_game *game, const struct strbuf *log, struct error *error);
    /* If set, gets each program's warnings, standard error and sandbox, once the program has ended. */
    void (*dismissed)(void *context, uint32_t entrant, const struct result *run);
    void *context;
};

/* False if it was stopped or the judge failed. None of its games may then be counted. */
bool duel_session_play(const struct duel_session *session, struct error *error);
