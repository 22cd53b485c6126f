#include "slides.hpp"

double value(const Board &board, int depth)
{
    double best = 0;
    for (int direction = UP; depth && direction <= LEFT; direction++) {
        Board after;
        const int reward = slide(board, direction, after);
        /* TODO: if depth is over 1, add the mean value of the boards that the new tile can make. */
        if (reward > best)
            best = reward;
    }
    return best;
}
