#include "slides.hpp"

double solve(const Board &board, double discount, int &best)
{
    double value = 0;
    for (int direction = UP; direction <= LEFT; direction++) {
        Board after;
        const int reward = slide(board, direction, after);
        if (reward < 0)
            continue;
        const double mean = 0; /* TODO: the mean value of the boards that the new tile can make of `after` */
        if (reward + discount * mean >= value) {
            value = reward + discount * mean;
            best = direction;
        }
    }
    return value;
}
