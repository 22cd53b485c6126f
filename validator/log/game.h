/* A game as the readers give it: what the log says, with nothing checked but its syntax. */
#pragma once

#include <stddef.h>

#include "validator/engine/board.h"

enum {
    MOVE_LIMIT = 1000000, /* in one game; reaching 131072 in 2048 takes about 240,000 */
    NO_CELL = 0xFF,
    NO_HINT = 0xFF,
};

#define REWARD_NOT_WHOLE UINT32_MAX /* a written reward that is negative, has a fraction or is too large */

/* A slide and the placement after it. A lone turn lacks one of them, as opening tiles do. */
struct turn {
    uint32_t reward; /* written on the slide */
    uint8_t slide;   /* or NO_SLIDE */
    uint8_t cell;    /* or NO_CELL */
    uint8_t tile;    /* below TILE_INDICES */
    uint8_t hint;    /* or NO_HINT */
};

/* A slide after which the log has a board that the slide and one new tile cannot give. */
struct wrong_step {
    struct board came;
    uint32_t reward;
    uint8_t slide;
};

struct log_game {
    struct turn *turns;
    uint32_t turn_count;
    uint32_t lone_turns;
    uint32_t
        rewarded_placement; /* the first move that is a placement with a reward; 0 if none, or if hinted */
    const char *syntax;     /* why reading stopped after these turns; NULL if it did not */
    uint32_t syntax_at;     /* where, in `bytes` */
    uint32_t length;
    const char *bytes;   /* its line or record, in the chunk that it came from */
    uint32_t line;       /* within that chunk, from 1 */
    bool has_boards;     /* the log shows the board after each of the turns, so those boards are certain */
    bool has_wrong_step; /* reading stopped there, after the turns */
    bool resumed;        /* it has no opening, and starts with a slide from the board `start` */
    uint64_t claimed_ms;
    union {
        struct wrong_step wrong_step;
        struct board before_last_slide; /* with has_boards, if the last turn has no placement */
    };
    struct board start;
};

/* One slide or one placement. */
struct move {
    uint32_t number; /* from 1 */
    uint32_t reward; /* for a placement: 1 if it has one */
    uint8_t slide;   /* NO_SLIDE for a placement */
    uint8_t cell, tile, hint;
};

/* Zeroed to start at the first move. */
struct move_cursor {
    uint32_t half; /* twice the turn, plus one at its placement */
    struct move move;
};

static inline uint32_t log_game_moves(const struct log_game *game)
{
    return 2 * game->turn_count - game->lone_turns;
}

/* Steps to the next move; false after the last. */
static inline bool log_game_next_move(const struct log_game *game, struct move_cursor *cursor)
{
    const uint32_t number = cursor->move.number + 1;
    while (cursor->half < 2 * game->turn_count) {
        const struct turn *turn = &game->turns[cursor->half / 2];
        const bool placement = cursor->half++ % 2;
        if (!placement && turn->slide != NO_SLIDE) {
            cursor->move = (struct move){.number = number, .reward = turn->reward, .slide = turn->slide};
            return true;
        }
        if (placement && turn->cell != NO_CELL) {
            cursor->move = (struct move){
                number, number == game->rewarded_placement, NO_SLIDE, turn->cell, turn->tile, turn->hint};
            return true;
        }
    }
    return false;
}

/* For the readers. `turns` must have room. */
static inline void log_game_add_slide(struct log_game *game, int slide, uint32_t reward)
{
    game->turns[game->turn_count++] = (struct turn){reward, slide, NO_CELL, 0, NO_HINT};
    game->lone_turns++;
}

static inline void log_game_add_placement(struct log_game *game, int cell, int tile, int hint)
{
    if (game->turn_count && game->turns[game->turn_count - 1].cell == NO_CELL) {
        struct turn *turn = &game->turns[game->turn_count - 1];
        turn->cell = cell;
        turn->tile = tile;
        turn->hint = hint;
        game->lone_turns--;
    } else {
        game->turns[game->turn_count++] = (struct turn){0, NO_SLIDE, cell, tile, hint};
        game->lone_turns++;
    }
}
