/* Wrong: new tiles land on any empty cell, as they do in 2048. */
#include "solve.h"

const struct game game = {.threes = true, .any_cell = true, .digits = 10};
