/* Slides. A board is 16 numbers, row by row, with 0 for an empty cell. */
#pragma once

enum {
    UP,
    RIGHT,
    DOWN,
    LEFT
};

/* You write this. */
double value(const int board[16], int depth);

/* Fills `after` and returns the reward, or -1 if the slide is illegal. */
static inline int slide(const int board[16], int direction, int after[16])
{
    /* The first cell at the wall, the step to the next line, and the step away from the wall. */
    static const int walks[4][3] = {{0, 1, 4}, {3, 4, -1}, {12, 1, -4}, {0, 4, 1}};
    const int along = walks[direction][2];
    int reward = 0;
    for (int cell = 0; cell < 16; cell++)
        after[cell] = 0;
    for (int line = 0; line < 4; line++) {
        const int wall = walks[direction][0] + line * walks[direction][1];
        for (int i = 0, target = wall; i < 4; i++) {
            const int tile = board[wall + i * along];
            if (tile && after[target] == tile) {
                after[target] = 2 * tile;
                reward += 2 * tile;
                target += along;
            } else if (tile) {
                target += after[target] ? along : 0;
                after[target] = tile;
            }
        }
    }
    for (int cell = 0; cell < 16; cell++)
        if (after[cell] != board[cell])
            return reward;
    return -1;
}
