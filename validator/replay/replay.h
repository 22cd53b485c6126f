/*
 * The plain replay of one game, which decides what every fault is. lanes.h is the quick
 * way to find there is none.
 */
#pragma once

#include "validator/engine/position.h"
#include "validator/log/game.h"
#include "validator/replay/fault.h"
#include "validator/statistics/summary.h"

struct replay_options {
    const struct rules *rules;
    bool check_rewards;
    bool partial; /* a game may be unfinished */
};

/* The situation when a turn's tile was placed: what the audit needs beside the turn itself. */
struct turn_context {
    uint16_t landing;
    uint16_t helpful; /* the landing cells beside a tile that this one can merge with; 0 in the opening */
    uint16_t supply_state;
    uint8_t max_tile; /* on the board; only under rules with bonus tiles, else 0 */
    uint8_t unused;
    struct board board; /* after the slide, before the tile; empty in the opening */
};

struct replay {
    struct position position; /* after the last legal move */
    enum fault_kind fault;
    struct move
        move; /* the one at fault. A syntax fault has only its number; an unfinished game has its last. */
};

/*
 * Where a game starts: the empty board, unless it is resumed. Then its bag is one that its tiles can have
 * come from, and RESUMED_TILES count as placed and as moves, so that no cap on bonus tiles binds.
 */
enum {
    RESUMED_TILES = 1 << 24
};
struct position replay_resume(const struct rules *rules, const struct log_game *game);

static inline struct position replay_start(const struct rules *rules, const struct log_game *game)
{
    return game->resumed ? replay_resume(rules, game) : position_start(rules);
}

/*
 * A state of the supply from which the game's tiles can have come; if there is none, the one that gives most.
 */
uint32_t replay_first_supply(const struct rules *rules, const struct log_game *game);

/* Makes the move, unless it is a fault. */
enum fault_kind replay_move(const struct replay_options *options, struct position *position,
                            const struct move *move);

/* Replays up to the first fault. If `contexts` is not NULL it gets one for each turn. */
void replay_game(const struct replay_options *options, const struct log_game *game,
                 struct turn_context *contexts, struct replay *replay);

struct game_outcome replay_outcome(const struct rules *rules, const struct position *position);

enum reward_evidence {
    REWARDS_UNKNOWN, /* the game neither scores nor has any */
    REWARDS_WRITTEN,
    REWARDS_LEFT_OUT, /* or the game defines none */
};

/* Rewards are checked unless the first game that tells says that they are left out. */
enum reward_evidence replay_reward_evidence(const struct rules *rules, const struct log_game *game);
