/*
 * A table is some games that are played together. Each entrant gets a fresh box for each of its roles there,
 * so what happens at a table depends on no other. A failure forfeits one game, and the program starts again.
 *
 * The problem's `cpu_seconds` and `wall_seconds` are for one game in one role. A program's
 * games at a table pool them.
 */
#pragma once

#include <stdatomic.h>

#include "judge/build/program.h"
#include "judge/referee/duel_game.h"

enum {
    DUEL_STRIKE_LIMIT = 4 /* a program that runs out of time this often in a row is not started again */
};

struct duelist {
    const char *name;
    const struct program *program;
};

struct duel_table {
    const struct rules *rules;
    uint64_t seed;
    const struct duelist *duelists; /* by entrant */
    struct duel_game *const *games;
    size_t count;
    int threads;             /* for built-in agents that search; 0 for one a core */
    const atomic_bool *stop; /* may be NULL; once it is true, play ends at the next batch */

    /* Gets each game, in order, with its line of a log. Its times are set later, and it may yet be forfeited.
     * False ends play. */
    bool (*finished)(void *context, struct duel_game *game, const struct strbuf *log, struct error *error);
    /* If set, gets what each program's run left: its warnings, standard error and sandbox. */
    void (*dismissed)(void *context, uint32_t entrant, const struct result *run);
    void *context;
};

/* False if it was stopped or the judge failed. None of its games may then be counted. */
bool duel_table_play(const struct duel_table *table, struct error *error);
