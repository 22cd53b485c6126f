/* Searches on a trained network, in both roles. */
#include "search.h"

const struct plan plan = {.depth = 1, .adversary_depth = 2, .rare_tile = 2, .rare_odds = 0.1F};
