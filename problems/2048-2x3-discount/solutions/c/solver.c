/* A recursion that remembers each value. A cell takes three bits, since no tile on this board passes 128. */
#include <string.h>

#include "slides.h"

static double values[1 << 18], values_discount;
static char known[1 << 18];

static double value_of(const int board[6], double discount)
{
    int key = 0, best;
    for (int cell = 0; cell < 6; cell++)
        key = key << 3 | (board[cell] ? __builtin_ctz(board[cell]) : 0);
    if (!known[key])
        values[key] = solve(board, discount, &best);
    known[key] = 1;
    return values[key];
}

static double mean_value(int after[6], double discount)
{
    double sum = 0;
    int empty = 0;
    for (int cell = 0; cell < 6; cell++) {
        if (after[cell])
            continue;
        after[cell] = 2;
        sum += 0.9 * value_of(after, discount);
        after[cell] = 4;
        sum += 0.1 * value_of(after, discount);
        after[cell] = 0;
        empty++;
    }
    return sum / empty;
}

double solve(const int board[6], double discount, int *best)
{
    if (discount != values_discount)
        memset(known, 0, sizeof known);
    values_discount = discount;
    double value = 0;
    for (int direction = UP; direction <= LEFT; direction++) {
        int after[6];
        const int reward = slide(board, direction, after);
        const double worth = reward < 0 ? -1 : reward + discount * mean_value(after, discount);
        if (worth >= value) {
            value = worth;
            *best = direction;
        }
    }
    return value;
}
