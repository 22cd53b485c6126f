/* What differs between the games. Each solution has a game.c; solve.c does the rest. */
#pragma once

#include <stdbool.h>

struct game {
    bool threes; /* a line moves one cell, tiles come from a bag with a hint, and the last board is scored */
    double odds_of_2; /* 2584: the chance that a new tile is a 2 */
    bool any_cell;    /* a new tile may land on any empty cell, not only on the edge opposite the slide */
    int digits;       /* of an expected value, as printed */
};

extern const struct game game;
