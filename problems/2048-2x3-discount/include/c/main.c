/* The judge's main program. It replaces any main.c that you hand in. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "slides.h"

int main(void)
{
    const int answers = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* so that a printf goes to the error output */
    setvbuf(stdout, NULL, _IOLBF, 0);   /* and is not left in a buffer */
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        char *rest;
        int board[6], best = UP;
        const double discount = strtod(line, &rest);
        for (int cell = 0; cell < 6; cell++)
            board[cell] = (int)strtol(rest, &rest, 10);
        const double value = solve(board, discount, &best);
        dprintf(answers, "%.17g %d\n", value, best);
    }
}
