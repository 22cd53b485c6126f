/*
 * The three games on a plain grid of faces. It shares no code with the engine, which tests hold equal to it.
 */
#pragma once

#include <stdbool.h>

enum oracle_game {
    ORACLE_2048,
    ORACLE_2584,
    ORACLE_THREES,
};

struct oracle {
    enum oracle_game game;
    int rows, columns;
    long face[4][4]; /* 0 is empty */
};

long oracle_face(enum oracle_game game, int index);

struct oracle_slide {
    bool legal;
    long merged;      /* the sum of the faces that merges made */
    bool edge[4][4];  /* the empty cells of the edge opposite the slide */
    bool moved[4][4]; /* those of them in a line that moved */
};

/* `way` is 'U', 'R', 'D' or 'L'. */
struct oracle_slide oracle_slide(struct oracle *board, char way);

long oracle_tile_sum(const struct oracle *board);
long oracle_threes_score(const struct oracle *board);
