/* Usage: library_steps RULES. Prints the steps a CPU second of 4,096 games, in which every slide is legal. */
#include <stdio.h>

#include "validator/support/seconds.h"
#include "validator/tilejudge.h"

enum {
    GAMES = 4096,
    ROUNDS = 2000,
};

int main(int argc, char **argv)
{
    struct tilejudge_batch *batch = tilejudge_batch_new(argv[argc - 1], GAMES, 1, TILEJUDGE_AUTORESET, NULL);
    if (!batch)
        return 2;
    const struct tilejudge_state *games = tilejudge_batch_state(batch);
    uint8_t actions[GAMES];
    uint32_t random = 1;
    double seconds = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < GAMES; i++) {
            do
                actions[i] = (random = random * 1664525 + 1013904223) >> 30;
            while (!games->over[i] && !games->legal[4 * i + actions[i]]);
        }
        const double start = seconds_of_clock(CLOCK_PROCESS_CPUTIME_ID);
        tilejudge_batch_step(batch, actions, NULL);
        seconds += seconds_of_clock(CLOCK_PROCESS_CPUTIME_ID) - start;
    }
    printf("%.0f\n", (double)GAMES * ROUNDS / seconds);
    tilejudge_batch_free(batch);
    return 0;
}
