/* What differs between the games. Each problem's solution has a game.c; play.c does the rest. */
#pragma once

#include <stdbool.h>

struct game {
    int opening;                /* tiles placed before the first slide */
    int depth;                  /* slides to look ahead */
    bool one_step;              /* Threes!: a line moves one cell, and the new tile enters from behind */
    int (*merge)(int a, int b); /* the index that two neighbours make, or 0 */
    int (*reward)(int tile);    /* for making this index */
    int (*draw)(int placed);    /* the next tile, after `placed` tiles in this game */
};

extern const struct game game;

/* Uniform from 0 to bound - 1. */
int random_below(int bound);
