/* Wrong: takes a new 1 and a new 2 to be equally likely. */
#include "solve.h"

const struct game game = {.odds_of_2 = 0.5, .any_cell = true, .digits = 10};
