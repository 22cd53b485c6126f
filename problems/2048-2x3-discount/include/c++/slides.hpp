/* Slides. A board is 6 numbers, row by row, with 0 for an empty cell. */
#pragma once

#include <array>

using Board = std::array<int, 6>;

enum {
    UP,
    RIGHT,
    DOWN,
    LEFT
};

/* You write this. */
double solve(const Board &board, double discount, int &best);

/* Fills `after` and returns the reward, or -1 if the slide is illegal. */
inline int slide(const Board &board, int direction, Board &after)
{
    /* The first cell at the wall, the step to the next line, and the step away from the wall. */
    static const int walks[4][3] = {{0, 1, 3}, {2, 3, -1}, {3, 1, -3}, {0, 3, 1}};
    const int along = walks[direction][2], length = direction == UP || direction == DOWN ? 2 : 3;
    int reward = 0;
    after.fill(0);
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
    return after == board ? -1 : reward;
}
