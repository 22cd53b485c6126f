/* The judge's main program. It replaces any main.cpp that you hand in. */
#include <cstdio>
#include <iostream>
#include <unistd.h>

#include "slides.hpp"

int main()
{
    const int answers = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* so that what you print goes to the error output */
    setvbuf(stdout, NULL, _IOLBF, 0);   /* and is not left in a buffer */
    Board board;
    for (double discount; std::cin >> discount;) {
        for (int &tile : board)
            std::cin >> tile;
        int best = UP;
        const double value = solve(board, discount, best);
        dprintf(answers, "%.17g %d\n", value, best);
    }
}
