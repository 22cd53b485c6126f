/* Looks one tile ahead of a trained network. */
#include "search.h"

const struct plan plan = {.depth = 2, .rare_tile = 3, .rare_odds = 0.25F};
