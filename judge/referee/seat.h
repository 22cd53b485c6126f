/*
 * A seat answers for one role. It is a built-in agent, or a program in a box of its own. It lasts for any
 * number of games, opponents and calls of referee_play, and serves one thread at a time.
 */
#pragma once

#include "judge/agents/agent.h"
#include "judge/build/program.h"
#include "judge/referee/game_clock.h"

enum {
    BATCH_LIMIT = 64,
    SEAT_MOST_SLOWDOWN = 10, /* a program this many times slower than the speed limit is stopped */
};

/* A way to speak to a seat. Its state is a struct that starts with a struct seat. */
struct seat_kind {
    /*
     * Leaves a legal answer in each of 1 to BATCH_LIMIT games, and returns how many it did before it failed.
     * A failure sets the result's verdict and `fault_located`. The next call starts the program, or starts it
     * again.
     */
    size_t (*ask)(struct seat *seat, struct live_game *const *games, size_t count);
    /*
     * Advance notice of an ask, so that a program can work while the referee does. At most two are
     * outstanding, and they are asked in the same order. False is a failure, as above, and ends play. This
     * and the next two may be NULL.
     */
    bool (*post)(struct seat *seat, struct live_game *const *games, size_t count);
    void (*game_over)(struct seat *seat, const struct live_game *game);
    void (*finish)(struct seat *seat);
    void (*release)(struct seat *seat);
    /* Starts the program before the first ask, to set `learns`. NULL if such a seat never trains. */
    bool (*start)(struct seat *seat);
};

struct seat {
    const struct seat_kind *kind;
    const struct rules *rules;
    enum agent_role role;
    struct result *result; /* the caller's: gets warnings, and a fault's verdict, message and details */

    /* The caller may change these four before the first game. */
    const char *name;     /* in logs */
    struct limits limits; /* its times are for the seat's whole life; a cpu_seconds of 0 is no limit */
    double batch_seconds; /* of a program's CPU time for one batch; 0 is no limit */
    bool may_share_core;  /* no other seat needs time while it answers; see shared_core.h */

    uint64_t moves, games;   /* made, and over */
    double cpu_seconds;      /* since "ready"; complete after a fault or seat_finish */
    double startup_seconds;  /* CPU time before "ready" */
    double peak_memory_mb;   /* of all its runs that have ended */
    bool fault_located;      /* the last fault was certainly in the first game left unanswered */
    bool answer_was_illegal; /* and it was that game's `answer`: a move, but not a legal one */
    bool draws_tiles;        /* it is told no tile, so it may place any that the rules could give */
    bool learns;             /* it has asked for training games */
    bool exhausted;          /* it cannot be started again: its time is used up, or it does not start */

    bool one_game_at_a_time;
    const struct live_game *current_game; /* of such a seat: from its first question until it is over */

    struct game_clock clock; /* if the limits have one */
    struct link *link;       /* of a program that has been started */

    /* For FAULT_FORFEIT. */
    double longest_batch_seconds;
    int timeouts;               /* in a row */
    struct board timeout_board; /* of the last one */
    bool has_forfeited;
    bool faults_name_no_game; /* a forfeit's reason is stored with its game, which may get another number */

    struct live_game *waiting[BATCH_LIMIT]; /* the referee's */
    size_t waiting_count;
};

/*
 * Each is NULL, with verdict JE, on failure. What is passed must outlive the seat. `threads` is for a
 * built-in agent that searches: 0 for one on each core.
 */

/* For a submission, "builtin:AGENT" included, under the problem's limits. Nothing runs until it is asked. */
struct seat *seat_for_submission(const struct program *program, const struct rules *rules,
                                 enum agent_role role, int threads, struct result *result);
/* For an opponent of the judge's own, with no limits. Any number of seats may share an agent. */
struct seat *seat_for_agent(const struct agent *agent, const struct rules *rules, enum agent_role role,
                            int threads, struct result *result);

/* Multiplies its CPU and wall time. One batch may then take the CPU time that it had before. */
void seat_multiply_time(struct seat *seat, double factor);

/* Whether it can take a batch before it has answered the one before. A fault or a clock would mix them up. */
static inline bool seat_takes_posts(const struct seat *seat)
{
    return seat->kind->post && !limits_have_clock(&seat->limits) && !seat->limits.fault_ends_game;
}

/* Gives the game to the seat. False while it must wait for the seat's current game to end. */
static inline bool seat_admit(struct seat *seat, const struct live_game *game)
{
    if (seat->one_game_at_a_time && !seat->current_game)
        seat->current_game = game;
    return !seat->current_game || seat->current_game == game;
}

/* As the kind's `ask`. Every question goes through here, so this is where a move's time is known. */
size_t seat_ask(struct seat *seat, struct live_game *const *games, size_t count);
/* Counts the game, and tells the program. Takes NULL. */
void seat_game_over(struct seat *seat, const struct live_game *game);

/* After its last game: stops the clock, lets the program end, and adds what it used to the result. */
void seat_finish(struct seat *seat);
/* Kills what still runs. Takes NULL. */
void seat_free(struct seat **seat);

/* ---- For the kinds of seat ---- */

struct seat *seat_for_program(const struct program *program, const struct rules *rules, enum agent_role role,
                              struct result *result);
struct seat *seat_for_arena_program(const struct program *program, const struct rules *rules,
                                    enum agent_role role, struct result *result);
struct seat *seat_for_builtin(const char *spec, const struct rules *rules, enum agent_role role, int threads,
                              struct result *result);

/* Whether it is far under the speed limit, even if the `pending` answers that it owes came now. */
bool seat_is_too_slow(const struct seat *seat, size_t pending);
/* Sets the verdict that follows from that. */
void seat_fail_too_slow(struct seat *seat);
