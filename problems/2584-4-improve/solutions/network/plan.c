/* Looks one tile ahead of a trained network until it has won. */
#include "search.h"

const struct plan plan = {.depth = 2, .only_below = 17, .rare_tile = 3, .rare_odds = 0.25F};
