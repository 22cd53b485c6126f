#include "solve.h"

const struct game game = {.odds_of_2 = 0.1, .any_cell = true, .digits = 10};
