/* Takes the best slide by a trained network. */
#include "search.h"

const struct plan plan = {.depth = 1, .rare_tile = 2, .rare_odds = 0.1F};
