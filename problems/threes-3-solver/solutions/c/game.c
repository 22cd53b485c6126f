#include "solve.h"

const struct game game = {.threes = true, .digits = 10};
