/* Looks one tile ahead of a heuristic. */
#include "search.h"

const struct plan plan = {.depth = 2, .rare_tile = 2, .rare_odds = 0.1F};
