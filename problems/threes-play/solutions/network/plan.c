/* Looks one tile ahead of a trained network. */
#include "search.h"

const struct plan plan = {.depth = 2, .landing = MOVED_LINE};
