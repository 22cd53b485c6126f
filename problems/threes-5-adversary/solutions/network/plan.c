/* Searches for the worst placement by a trained network. */
#include "search.h"

const struct plan plan = {.adversary_depth = 2, .landing = FAR_EDGE};
