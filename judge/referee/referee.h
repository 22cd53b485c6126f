/*
 * The one runner of refereed games. Problems, tournaments and `compare` all play through it:
 *
 *     AUTO(referee_free) struct referee referee = {rules, seed, .result = result, .finished = keep_game};
 *     if (referee_add_submission(&referee, program, AGENT_PLAYER, result))
 *         referee_play(&referee, 100);
 *
 * It plays many games at once, so that it can ask each seat in batches. Every game has its own random
 * streams, so a seat whose answer depends only on the position gets the same games at any width.
 *
 * The live arena has its own loop (judge/arena/game.c says why), and shares live_game.h and duel_game.h.
 */
#pragma once

#include "judge/referee/faults.h"
#include "validator/support/vec.h"

struct referee {
    const struct rules *rules;
    uint64_t seed;
    const struct drawn_odds *odds; /* NULL for those of the rules */
    enum fault_policy on_fault;
    int threads;  /* for built-in agents that search; 0 for one on each core */
    size_t width; /* the most games asked about at once, of all seats together; 0 for BATCH_LIMIT */
    const atomic_bool *stop; /* may be NULL; once it is true, the next batch fails with JE */
    struct result *result;   /* gets the judge's own failure */

    /*
     * Says who plays game `index`, from 0. It is called once for each game, in order. If it is NULL, the
     * seats of each role take the games in turn, and the random environment plays where there is no
     * adversary.
     */
    struct game_setup (*schedule)(void *context, uint64_t index);
    /* Gets each game once it is over, in the same order. False ends play. */
    bool (*finished)(void *context, const struct live_game *game);
    /* May be NULL. With it, games are played one by one, and it sees each before a slide and at its end. */
    void (*watch)(void *context, const struct live_game *game);
    void *context;

    /* The referee sets these. */
    VEC(struct seat *) seats[DUEL_ROLES];
    uint64_t played;
    /* Under FAULT_STOP, the game that a fault ended, if it is known. Its log ends with any illegal move. */
    struct live_game faulty;
};

/* Each adds a seat that the referee owns. `result` gets that seat's faults, and JE if NULL is returned. */
struct seat *referee_add_submission(struct referee *referee, const struct program *program,
                                    enum agent_role role, struct result *result);
struct seat *referee_add_agent(struct referee *referee, const struct agent *agent, enum agent_role role,
                               struct result *result);

/*
 * Plays the next `games` games. The programs keep running between calls. False if play ended early: a result
 * then has the verdict, and the seats can only be finished or freed.
 */
bool referee_play(struct referee *referee, uint64_t games);

/* Frees the seats, and kills the programs that still run. */
void referee_free(struct referee *referee);
