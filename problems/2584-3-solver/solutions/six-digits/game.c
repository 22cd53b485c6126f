/* Wrong: prints six digits, as %g and std::cout do by default. From 1000 up, that is too few. */
#include "solve.h"

const struct game game = {.odds_of_2 = 0.1, .any_cell = true, .digits = 6};
