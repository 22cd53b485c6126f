#include "slides.h"

static double mean_value(int after[16], int depth)
{
    double sum = 0;
    int empty = 0;
    for (int cell = 0; cell < 16; cell++) {
        if (after[cell])
            continue;
        after[cell] = 2;
        sum += 0.9 * value(after, depth);
        after[cell] = 4;
        sum += 0.1 * value(after, depth);
        after[cell] = 0;
        empty++;
    }
    return sum / empty;
}

double value(const int board[16], int depth)
{
    double best = 0;
    for (int direction = UP; depth && direction <= LEFT; direction++) {
        int after[16];
        const int reward = slide(board, direction, after);
        const double worth = reward < 0 ? 0 : reward + mean_value(after, depth - 1);
        best = worth > best ? worth : best;
    }
    return best;
}
