/* Looks one tile ahead of a trained network on a crowded board, until it has won. */
#include "search.h"

const struct plan plan = {.depth = 2, .only_with_empty = 3, .only_below = 10, .landing = FAR_EDGE};
