/*
 * Search for the solutions that are built on the C starter. Each has a plan.c, and takes its values from
 * ../network or ../heuristic.
 */
#pragma once

#include <stdbool.h>

#include "board.h"

struct plan {
    int depth;           /* slides that the player looks at */
    int only_with_empty; /* if set, it looks ahead only with at most this many empty cells */
    int only_below;      /* if set, only until the board has a tile of this index */
    int adversary_depth; /* slides that the adversary looks at */
    int rare_tile;       /* the index of the new tile that is not a 1; 0 in Threes!, which has hints */
    float rare_odds;
    enum {
        ANY_CELL,
        FAR_EDGE,
        MOVED_LINE
    } landing;
};

extern const struct plan plan;

void values_load(void);
/* What is still to be gained from the board after a slide. `hint` is the tile that is due, or 0. */
float afterstate_value(const struct board *after, int hint);

/*
 * The value of the best slide, which goes into *best_way, looking `depth` slides ahead. With `hostile`, tiles
 * land where they hurt most, and otherwise at random.
 */
float search(const struct board *board, int hint, int depth, bool hostile, int *best_way);
