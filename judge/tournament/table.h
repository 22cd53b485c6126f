/*
 * A table is a tournament's unit of work: some matches that one thread plays together, on any machine. Every
 * program there is started once for each role, in a fresh box, so no table depends on another.
 *
 * The first games of all its matches are played, then the second games. That halves the boxes that stand at
 * once, and the two games that share a seed are never open together.
 */
#pragma once

#include "judge/referee/duel_table.h"

enum {
    TOURNAMENT_FORMAT = 1, /* of everything that a tournament stores or sends */
    TABLE_MATCH_LIMIT = 64,
    TABLE_JSON_LIMIT = 1 << 30, /* bytes of a played table */
};

/* Plain data. Match m is games 2m - 1, in which its first entrant is the player, and 2m. */
struct table {
    uint32_t number, round; /* from 1 */
    uint64_t seed;          /* the tournament's: keep it from entrants */
    uint32_t first_match;   /* from 1; the rest follow in order */
    uint32_t count;
    uint16_t entrant[TABLE_MATCH_LIMIT][2]; /* by their place among the tournament's entries */
};

static inline size_t table_games(const struct table *table)
{
    return 2 * (size_t)table->count;
}

/* Its game `index`, from 0, not yet played. */
struct duel_game table_game(const struct table *table, size_t index);

/* NULL if memory ran out. */
cJSON *table_to_json(const struct table *table);
bool table_from_json(const cJSON *json, struct table *table, struct error *error);

struct table_host {
    const struct rules *rules;
    const struct duelist *duelists; /* by entry; only those at the table are read */
    const atomic_bool *stop;        /* may be NULL */
    atomic_size_t *games_played;    /* if set, is raised as games end */
};

/*
 * Returns the table with its games, for tournament_merge; the caller deletes it. NULL if play was stopped or
 * the judge failed, and the table can then be played again. An entrant's failure is only a forfeit.
 */
cJSON *table_play(const struct table *table, const struct table_host *host, struct error *error);

/* ---- Reading what table_play returned ---- */

struct played_table {
    struct table table;
    struct duel_game games[2 * TABLE_MATCH_LIMIT];
    const char *logs[2 * TABLE_MATCH_LIMIT]; /* a line each, without its newline; they belong to the JSON */
    const cJSON *runs;                       /* for table_take_runs */
};

/* Into a zeroed one. Call played_table_free either way. */
bool table_read_played(const cJSON *json, struct played_table *played, struct error *error);
void played_table_free(struct played_table *played);

/* Adds to an entrant's result what its runs there left: the sandbox's names, warnings and standard error. */
void table_take_runs(const struct played_table *played, uint32_t entrant, struct result *result);
