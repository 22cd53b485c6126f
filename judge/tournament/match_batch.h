/*
 * A match batch is a tournament's unit of work: some matches that one thread plays together, on any machine.
 * Every program in it is started once for each role, in a fresh box, so no batch depends on another. Stored
 * files and job orders call it a "table".
 *
 * The first games of all its matches are played, then the second games. That halves the number of boxes that
 * exist at once, and the two games that share a seed are never open together.
 */
#pragma once

#include "judge/referee/duel_session.h"

enum {
    TOURNAMENT_FORMAT = 1, /* of everything that a tournament stores or sends */
    MATCH_BATCH_LIMIT = 64,
    MATCH_BATCH_JSON_LIMIT = 1 << 30, /* bytes of a played batch */
};

/* Plain data. Match m is games 2m - 1, in which its first entrant is the player, and 2m. */
struct match_batch {
    uint32_t number, round; /* from 1 */
    uint64_t seed;          /* the tournament's: keep it from entrants */
    uint32_t first_match;   /* from 1; the rest follow in order */
    uint32_t count;
    uint16_t entrant[MATCH_BATCH_LIMIT][2]; /* by their place among the tournament's entries */
};

static inline size_t match_batch_games(const struct match_batch *batch)
{
    return 2 * (size_t)batch->count;
}

/* Its game `index`, from 0, not yet played. */
struct duel_game match_batch_game(const struct match_batch *batch, size_t index);

/* NULL if memory ran out. */
cJSON *match_batch_to_json(const struct match_batch *batch);
bool match_batch_from_json(const cJSON *json, struct match_batch *batch, struct error *error);

struct match_batch_host {
    const struct rules *rules;
    const struct duelist *duelists; /* by entry; only those in the batch are read */
    const atomic_bool *stop;        /* may be NULL */
    atomic_size_t *games_played;    /* if set, is raised as games end */
};

/*
 * Returns the batch with its games, for tournament_merge; the caller deletes it. NULL if play was stopped or
 * the judge failed, and the batch can then be played again. An entrant's failure is only a forfeit. If time
 * decides something, the batch is played as often as timing.h asks.
 */
cJSON *match_batch_play(const struct match_batch *batch, const struct match_batch_host *host,
                        struct error *error);

/* ---- Reading what match_batch_play returned ---- */

struct played_batch {
    struct match_batch batch;
    struct duel_game games[2 * MATCH_BATCH_LIMIT];
    const char *logs[2 * MATCH_BATCH_LIMIT]; /* a line each, without its newline; they belong to the JSON */
    const cJSON *runs;                       /* for played_batch_take_runs */
};

/* Into a zeroed one. Call played_batch_free either way. */
bool match_batch_read_played(const cJSON *json, struct played_batch *played, struct error *error);
void played_batch_free(struct played_batch *played);

/* Adds to an entrant's result what its runs there left: the sandbox's names, warnings and standard error. */
void played_batch_take_runs(const struct played_batch *played, uint32_t entrant, struct result *result);
