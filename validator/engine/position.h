/*
 * A game in progress, with no randomness of its own: what a replay, a referee and a search all step through.
 */
#pragma once

#include "validator/engine/slide.h"
#include "validator/engine/supply.h"

struct position {
    struct board board;
    struct supply supply; /* the tiles placed so far; the hinted one is not yet taken */
    uint64_t rewards;
    uint32_t moves;
    uint16_t landing;   /* where the tile that is due may land; 0 when the player is to slide */
    uint8_t last_slide; /* NO_SLIDE in the opening */
    uint8_t hint;       /* the next tile, or HINT_BONUS; 0 if none is announced */
};

static inline struct position position_start(const struct rules *rules)
{
    return (struct position){.landing = rules->all_cells, .last_slide = NO_SLIDE};
}

static inline bool position_tile_is_due(const struct position *position)
{
    return position->landing != 0;
}

static inline uint64_t position_score(const struct rules *rules, const struct position *position)
{
    return board_score(rules, &position->board, position->rewards);
}

/* Makes a legal slide, whose board and reward board_slide or board_slide_all gave. */
static inline void position_slide(const struct rules *rules, struct position *position,
                                  enum direction direction, const struct board *after, uint32_t reward)
{
    position->landing = board_landing_cells(rules, &position->board, after, direction);
    position->board = *after;
    position->rewards += reward;
    position->moves++;
    position->last_slide = direction;
}

/* Makes a legal placement, and announces the next tile unless `hint` is 0. */
static inline void position_place(const struct rules *rules, struct position *position, int cell, int tile,
                                  int hint)
{
    position->board.cell[cell] = tile;
    supply_take(rules, &position->supply, tile);
    position->moves++;
    position->hint = hint;
    position->landing =
        position->supply.placed < (uint32_t)rules->spec.opening ? position->landing & ~(1U << cell) : 0;
}

/* The tiles that may be placed now, bit t for index t: those that the supply has and that match the hint. */
uint64_t position_tile_choices(const struct rules *rules, const struct position *position);

/* The hints that may follow the placing of `tile`, bit h for hint h. Only for rules with hints. */
unsigned position_hint_choices(const struct rules *rules, const struct position *position, int tile);
