/*
 * Answers the first legal slide. With WORK defined, it first does that many steps of arithmetic for each
 * answer, and tells on standard error how much CPU time those steps took by its own clock.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef WORK
#define WORK 0
#endif

/* The thread's clock: under a CPU limit, the process's moves only at scheduler ticks. */
static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double work(int answers)
{
    const double start = cpu_seconds();
    unsigned long state = 1;
    for (long step = (long)answers * WORK; step > 0; step--) {
        state = state * 6364136223846793005UL + 1;
        __asm__ volatile("" : "+r"(state));
    }
    return cpu_seconds() - start;
}

int main(void)
{
    char line[256];
    double worked = 0;
    if (!fgets(line, sizeof line, stdin))
        return 1;
    puts("ready");
    fflush(stdout);
    while (fgets(line, sizeof line, stdin)) {
        const int count = (int)strtol(line, NULL, 10);
        if (WORK)
            worked += work(count);
        for (int i = 0; i < count && fgets(line, sizeof line, stdin); i++) {
            putchar(strrchr(line, ' ')[1]);
            putchar('\n');
        }
        fflush(stdout);
    }
    fprintf(stderr, "%.6f\n", worked);
    return 0;
}
