/*
 * Prints how well ratings and `compare` do on simulated results, as tab-separated rows
 * for bench_tournament.py.
 */
#include <stdio.h>

#include "tests/judge/tournament/simulation.h"

enum {
    HELD_OUT_SEED = 2048
};

int main(void)
{
    static const char *const shapes[] = {"normal", "uniform", "two groups", "long tail"};
    static const struct {
        struct field field;
        int trials;
    } cases[] = {
        {{PAIRING_ROUND_ROBIN, 40, 200, FIELD_NORMAL}, 1000},
        {{PAIRING_ROUND_ROBIN, 40, 500, FIELD_NORMAL}, 1000},
        {{PAIRING_ROUND_ROBIN, 8, 200, FIELD_NORMAL}, 1000},
        {{PAIRING_ROUND_ROBIN, 8, 500, FIELD_NORMAL}, 1000},
        {{PAIRING_SWISS, 40, 100, FIELD_NORMAL}, 1000},
        {{PAIRING_SWISS, 40, 200, FIELD_NORMAL}, 1000},
        {{PAIRING_SWISS, 40, 500, FIELD_NORMAL}, 1000},
        {{PAIRING_SWISS, 40, 500, FIELD_UNIFORM}, 1000},
        {{PAIRING_SWISS, 40, 500, FIELD_TWO_GROUPS}, 1000},
        {{PAIRING_SWISS, 40, 500, FIELD_LONG_TAIL}, 1000},
        {{PAIRING_SWISS, 16, 500, FIELD_NORMAL}, 1000},
        {{PAIRING_SWISS, 75, 700, FIELD_NORMAL}, 300},
        {{PAIRING_SWISS, 300, 500, FIELD_NORMAL}, 30},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct field field = cases[i].field;
        const struct recovery found = simulate_ratings(field, HELD_OUT_SEED, cases[i].trials);
        printf("ratings\t%s of %zu, %s %.0f\t%f\t%f\t%f\t%d\n", pairing_system_names[field.system],
               field.entrants, shapes[field.shape], field.spread, found.coverage, found.margin, found.error,
               cases[i].trials);
    }
    static const int percents[] = {50, 55, 60, 75};
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        const struct stopping found = simulate_comparisons(percents[i] / 100.0, 1000);
        printf("compare\t%d\t%f\t%f\t%f\n", percents[i], found.share[SEQUENTIAL_FIRST],
               found.share[SEQUENTIAL_SECOND], found.mean_games);
    }
    return 0;
}
