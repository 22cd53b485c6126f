/* Slides of a whole board, where the next tile may land, and the score. */
#pragma once

#include "validator/engine/rules.h"

/* Slides the board in place. False if that changes nothing, which makes the slide illegal. */
bool board_slide(const struct rules *rules, struct board *board, enum direction direction, uint32_t *reward);

struct slides {
    struct board after[DIRECTIONS];
    uint32_t reward[DIRECTIONS];
    unsigned legal; /* bit d for direction d; 0 once the game is over */
};

/* All four slides. With vectors this is quicker than one board_slide. */
void board_slide_all(const struct rules *rules, const struct board *board, struct slides *slides);

static inline unsigned board_legal_slides(const struct rules *rules, const struct board *board)
{
    struct slides slides;
    board_slide_all(rules, board, &slides);
    return slides.legal;
}

static inline unsigned board_empty_cells(const struct rules *rules, const struct board *board)
{
    return board_same_cells(board, &(struct board){0}) & rules->all_cells;
}

/* Where a tile may land once a legal slide has turned `before` into `after`, or in the opening (NO_SLIDE). */
unsigned board_landing_cells(const struct rules *rules, const struct board *before, const struct board *after,
                             enum direction slide);

/* The score of a game that has this board, and whose slides earned `rewards` in all. */
uint64_t board_score(const struct rules *rules, const struct board *board, uint64_t rewards);
