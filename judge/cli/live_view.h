/* A game in the terminal as it is played, for `play --live`. */
#pragma once

#include "validator/engine/environment.h"

struct live_view {
    const struct rules *rules;
    double delay;    /* seconds after each frame, on a terminal */
    int frame_lines; /* of the last frame, where the next replaces it; 0 at first */
};

/* `placed` is the cell of the newest tile. */
void live_view_show(struct live_view *view, uint64_t game, const struct position *position, int placed);
