/* What differs between the games. Each solution has a game.c and may replace draw.c; play.c does the rest. */
#pragma once

#include <stdbool.h>

struct game {
    int opening;                /* tiles placed before the first slide */
    int depth;                  /* slides to look ahead */
    bool one_step;              /* Threes!: a line moves one cell, and the new tile enters from behind */
    int (*merge)(int a, int b); /* the index that two neighbours make, or 0 */
    int (*reward)(int tile);    /* for making this index */
};

extern const struct game game;

/* The next tile, after `placed` tiles in this game. */
int draw(int placed);

/* Uniform from 0 to bound - 1. */
int random_below(int bound);
