/* Searches on a trained network, in both roles. */
#include "search.h"

const struct plan plan = {.depth = 2, .adversary_depth = 2, .rare_tile = 3, .rare_odds = 0.25F};
