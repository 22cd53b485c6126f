/* One game under the referee: its position, its own random streams, what may be answered, and its log. */
#pragma once

#include "judge/agents/role.h"
#include "judge/problem/odds.h"
#include "judge/result/result.h"
#include "validator/engine/environment.h"

enum {
    DUEL_ROLES = 2 /* arrays of this size are indexed by enum agent_role */
};

struct seat;

/* A game to be played. */
struct game_setup {
    struct seat *player;
    struct seat *adversary;        /* NULL for the random environment */
    uint64_t number;               /* what programs are told; no seat may get one twice */
    uint64_t seed, stream;         /* two games that share both are dealt the same tiles */
    const struct drawn_odds *odds; /* NULL for those of the rules */
    uint64_t samples_left;         /* of the budget, as a training game begins; 0 in any other game */
};

/* A slide, or a placement where a tile is due. */
struct answer {
    enum direction slide;
    struct placement placement;
};

struct live_game {
    struct game_setup setup;
    const struct rules *rules;
    struct position position;
    struct slides slides;   /* of the board, when no tile is due */
    struct placement drawn; /* when one is: what the random environment would do */
    struct answer answer;   /* the seat's */
    uint32_t slides_made, last_reward;
    bool over;
    bool cut_off; /* a training game is over but unfinished: the budget is used up, or the player stopped */
    bool adversary_left; /* the random environment has taken its place */
    bool closed;         /* the referee's: its seats have been told that it is over */
    struct strbuf log;   /* the moves so far; a whole line of a log once it is over */

    size_t sent[DUEL_ROLES]; /* how much of `log` a seat has sent, if it sends moves and not boards */

    /* A forfeited game is over but unfinished. */
    struct seat *forfeiter;
    enum verdict verdict;
    struct strbuf reason, details;

    struct environment environment;
    struct random player_random, adversary_random; /* for built-in agents */
};

/* Starts a game in a zeroed one, or in one that is over. The opening is not yet placed. */
void live_game_begin(struct live_game *game, const struct rules *rules, const struct game_setup *setup);
void live_game_free(struct live_game *game);

static inline struct seat *live_game_seat(const struct live_game *game, enum agent_role role)
{
    if (role == AGENT_PLAYER)
        return game->setup.player;
    return game->adversary_left ? NULL : game->setup.adversary;
}

/* The role that moves next. */
static inline enum agent_role live_game_turn(const struct live_game *game)
{
    return position_tile_is_due(&game->position) ? AGENT_ADVERSARY : AGENT_PLAYER;
}

/* The tiles that the adversary may place, bit t for index t. */
uint64_t live_game_tiles(const struct live_game *game);
/* The hints that it may give with one of those tiles, bit h for hint h. Just bit 0 if the game has none. */
unsigned live_game_hints(const struct live_game *game, int tile);

/* Whether game->answer is legal. */
bool live_game_allows(const struct live_game *game);
/* Adds why it is not, as a clause. */
void live_game_explain(struct strbuf *out, const struct live_game *game);

/* Makes the move in game->answer, which is legal. */
void live_game_move(struct live_game *game);
/* Only writes it to the log, as the last move of a game that it forfeits. */
void live_game_log_answer(struct live_game *game);
/* Lets the random environment place the tiles that are due. */
void live_game_place_at_random(struct live_game *game);
/* In place of an answer: a player ends the game, and an adversary hands over to the random environment. */
void live_game_leave(struct live_game *game, enum agent_role role);
/* Ends a training game, and with it the training. */
void live_game_cut_off(struct live_game *game);
/* Ends the game where it stands. */
void live_game_forfeit(struct live_game *game, struct seat *seat, enum verdict verdict, const char *reason);

struct game_outcome live_game_outcome(const struct live_game *game);
