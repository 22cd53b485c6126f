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
    for (int depth; std::cin >> depth;) {
        for (int &tile : board)
            std::cin >> tile;
        dprintf(answers, "%.17g\n", value(board, depth));
    }
}
