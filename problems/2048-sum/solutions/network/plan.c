/* Looks one tile ahead of a trained network, on a crowded board. */
#include "search.h"

const struct plan plan = {.depth = 2, .only_with_empty = 3, .rare_tile = 2, .rare_odds = 0.1F};
