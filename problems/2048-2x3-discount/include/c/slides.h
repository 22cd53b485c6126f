/* Slides. A board is 6 numbers, row by row, with 0 for an empty cell. */
#pragma once

enum {
    UP,
    RIGHT,
    DOWN,
    LEFT
};

/* You write this. */
double solve(const int board[6], double discount, int *best);

/* Fills `after` and returns the reward, or -1 if the slide is illegal. */
static inline int slide(const int board[6], int direction, int after[6])
{
    /* The first cell at the wall, the step to the next line, and the step away from the wall. */
    static const int walks[4][3] = {{0, 1, 3}, {2, 3, -1}, {3, 1, -3}, {0, 3, 1}};
    const int along = walks[direction][2], length = direction == UP || direction == DOWN ? 2 : 3;
    int reward = 0;
    for (int cell = 0; cell < 6; cell++)
        after[cell] = 0;
    for (int line = 0; line < 6 / length; line++) {
        const int wall = walks[direction][0] + line * walks[direction][1];
        for (int i = 0, target = wall; i < length; i++) {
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
    for (int cell = 0; cell < 6; cell++)
        if (after[cell] != board[cell])
            return reward;
    return -1;
}
