/*
 * Prints how well ratings and `compare` do on simulated results, as tab-separated rows
 * for bench_tournament.py.
 */
#include <stdio.h>

#include "tests/judge/tournament/simulation.h"

int main(void)
{
    static const struct {
        enum pairing_system system;
        int entrants, spread;
    } fields[] = {{PAIRING_ROUND_ROBIN, 40, 200}, {PAIRING_ROUND_ROBIN, 40, 500},
                  {PAIRING_ROUND_ROBIN, 8, 200},  {PAIRING_SWISS, 40, 100},
                  {PAIRING_SWISS, 40, 200},       {PAIRING_SWISS, 40, 500}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const struct recovery found =
            simulate_ratings(fields[i].system, fields[i].entrants, fields[i].spread, 1000);
        printf("ratings\t%s of %d, spread %d\t%f\t%f\t%f\n", pairing_system_names[fields[i].system],
               fields[i].entrants, fields[i].spread, found.coverage, found.error, found.slope);
    }
    static const int percents[] = {50, 55, 60, 75};
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        const struct stopping found = simulate_comparisons(percents[i] / 100.0, 1000);
        printf("compare\t%d\t%f\t%f\t%f\n", percents[i], found.share[SEQUENTIAL_FIRST],
               found.share[SEQUENTIAL_SECOND], found.mean_games);
    }
    return 0;
}
