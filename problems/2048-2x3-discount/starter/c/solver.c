#include "slides.h"

double solve(const int board[6], double discount, int *best)
{
    double value = 0;
    for (int direction = UP; direction <= LEFT; direction++) {
        int after[6];
        const int reward = slide(board, direction, after);
        if (reward < 0)
            continue;
        const double mean = 0; /* TODO: the mean value of the boards that the new tile can make of `after` */
        if (reward + discount * mean >= value) {
            value = reward + discount * mean;
            *best = direction;
        }
    }
    return value;
}
