/* Searches for the worst placement by a trained network. */
#include "search.h"

const struct plan plan = {.adversary_depth = 2, .rare_tile = 3, .rare_odds = 0.25F};
