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
    static const char *const shapes[] = {"normal",     "uniform",   "two groups",  "long tail",
                                         "log-normal", "two tails", "three tiers", "stragglers"};
    static const struct {
        struct field field;
        int trials;
    } cases[] = {
        {{PAIRING_ROUND_ROBIN, 40, 200, FIELD_NORMAL, 3}, 300},
        {{PAIRING_ROUND_ROBIN, 40, 500, FIELD_NORMAL, 3}, 300},
        {{PAIRING_ROUND_ROBIN, 8, 200, FIELD_NORMAL, 3}, 1000},
        {{PAIRING_ROUND_ROBIN, 8, 500, FIELD_NORMAL, 3}, 1000},
        {{PAIRING_SWISS, 40, 100, FIELD_NORMAL, 3}, 300},
        {{PAIRING_SWISS, 40, 200, FIELD_NORMAL, 3}, 300},
        {{PAIRING_SWISS, 40, 500, FIELD_NORMAL, 3}, 300},
        {{PAIRING_SWISS, 40, 500, FIELD_UNIFORM, 3}, 300},
        {{PAIRING_SWISS, 40, 500, FIELD_TWO_GROUPS, 3}, 300},
        {{PAIRING_SWISS, 40, 500, FIELD_LONG_TAIL, 3}, 300},
        {{PAIRING_SWISS, 16, 500, FIELD_NORMAL, 3}, 1000},
        {{PAIRING_SWISS, 75, 700, FIELD_NORMAL, 3}, 100},
        {{PAIRING_SWISS, 300, 500, FIELD_NORMAL, 3}, 20},
        {{PAIRING_SWISS, 30, 400, FIELD_LOG_NORMAL, 3}, 400},
        {{PAIRING_SWISS, 60, 400, FIELD_TWO_TAILS, 3}, 200},
        {{PAIRING_SWISS, 24, 600, FIELD_THREE_TIERS, 3}, 500},
        {{PAIRING_SWISS, 50, 400, FIELD_STRAGGLERS, 3}, 250},
        {{PAIRING_SWISS, 50, 300, FIELD_LOG_NORMAL, 1}, 250},
        {{PAIRING_ROUND_ROBIN, 4, 300, FIELD_TWO_TAILS, 3}, 1000},
        {{PAIRING_ROUND_ROBIN, 20, 400, FIELD_STRAGGLERS, 1}, 400},
        {{PAIRING_ROUND_ROBIN, 12, 600, FIELD_THREE_TIERS, 30}, 400},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct field field = cases[i].field;
        const struct recovery found = simulate_ratings(field, HELD_OUT_SEED, cases[i].trials);
        printf("ratings\t%s of %zu x %zu, %s %.0f\t%f\t%f\t%f\t%f\t%d\n", pairing_system_names[field.system],
               field.entrants, field.legs, shapes[field.shape], field.spread, found.coverage, found.doubt,
               found.margin, found.error, cases[i].trials);
    }
    static const int percents[] = {50, 55, 60, 75};
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        const struct stopping found = simulate_comparisons(percents[i] / 100.0, 1000);
        printf("compare\t%d\t%f\t%f\t%f\n", percents[i], found.share[SEQUENTIAL_FIRST],
               found.share[SEQUENTIAL_SECOND], found.mean_games);
    }
    return 0;
}
