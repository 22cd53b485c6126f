/* Searches on a trained network, in both roles. */
#include "search.h"

const struct plan plan = {.depth = 2, .adversary_depth = 2, .landing = FAR_EDGE};
