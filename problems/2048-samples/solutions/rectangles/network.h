/* An n-tuple network that rates afterstates by their 2x3 rectangles and 2x2 squares. */
#pragma once

#include "board.h"

/* The best slide by reward and value, or ILLEGAL. `worth` gets that sum, or 0. */
int network_choose(const struct board *board, struct board *after, float *worth);
/* Moves the afterstate's value toward `target`. */
void network_learn(const struct board *after, float target, float rate);
