/* Tournaments and comparisons among entrants of known strength, for the tests and the benchmark. */
#pragma once

#include <math.h>

#include "judge/tournament/pairing.h"
#include "judge/tournament/ratings.h"
#include "judge/tournament/sequential.h"
#include "validator/engine/random.h"

enum {
    SIMULATED_ENTRANTS = 40,
    SIMULATED_LEGS = 3,
};

struct recovery {
    double coverage; /* the share of intervals that hold the truth */
    double error;    /* root mean square, in Elo */
    double slope;    /* of the ratings on the truth */
};

/* Normal, then centred as ratings are. */
static inline void draw_strengths(double *elo, size_t entrants, double spread, struct random *random)
{
    double sum = 0;
    for (size_t i = 0; i < entrants; i++) {
        const double radius = sqrt(-2 * log1p(-random_fraction(random)));
        sum += elo[i] = spread * radius * cos(2 * M_PI * random_fraction(random));
    }
    for (size_t i = 0; i < entrants; i++)
        elo[i] += RATING_MEAN - sum / (double)entrants;
}

static inline size_t simulate_tournament(enum pairing_system system, const double *elo, size_t entrants,
                                         struct match *matches, struct random *random)
{
    const size_t rounds =
        system == PAIRING_SWISS ? pairing_swiss_rounds(entrants) : pairing_all_rounds(entrants);
    size_t count = 0;
    for (size_t round = 0; round < rounds; round++) {
        struct pair pairs[SIMULATED_ENTRANTS] = {0};
        if (system == PAIRING_SWISS)
            pairing_swiss(entrants, matches, count, random->number, pairs);
        else
            pairing_round_robin(entrants, round, pairs);
        for (size_t i = 0; i < SIMULATED_LEGS * pairing_pairs(entrants); i++) {
            const uint32_t a = pairs[i / SIMULATED_LEGS].entrant[0], b = pairs[i / SIMULATED_LEGS].entrant[1];
            const double chance = b == BYE ? 1 : 1 / (1 + pow(10, (elo[b] - elo[a]) / 400));
            matches[count++] = (struct match){{a, b}, .points = random_fraction(random) < chance};
        }
    }
    return count;
}

static inline struct recovery simulate_ratings(enum pairing_system system, size_t entrants, double spread,
                                               int trials)
{
    double covered = 0, squares = 0, products = 0, truths = 0;
    for (int trial = 0; trial < trials; trial++) {
        struct random random = random_stream(1, RANDOM_OTHER, trial);
        struct match matches[SIMULATED_ENTRANTS * SIMULATED_ENTRANTS * SIMULATED_LEGS / 2];
        struct rating ratings[SIMULATED_ENTRANTS] = {0};
        double elo[SIMULATED_ENTRANTS] = {0};
        draw_strengths(elo, entrants, spread, &random);
        ratings_compute(entrants, matches, simulate_tournament(system, elo, entrants, matches, &random),
                        ratings);
        for (size_t i = 0; i < entrants; i++) {
            covered += ratings[i].interval.low <= elo[i] && elo[i] <= ratings[i].interval.high;
            squares += pow(ratings[i].elo - elo[i], 2);
            products += (ratings[i].elo - RATING_MEAN) * (elo[i] - RATING_MEAN);
            truths += pow(elo[i] - RATING_MEAN, 2);
        }
    }
    const double count = (double)entrants * trials;
    return (struct recovery){covered / count, sqrt(squares / count), products / truths};
}

struct stopping {
    double share[SEQUENTIAL_EVEN + 1]; /* by verdict */
    double mean_games;
};

/* With compare's defaults. `chance` is the first's, of winning a game. */
static inline struct stopping simulate_comparisons(double chance, int trials)
{
    struct stopping stopping = {0};
    for (int trial = 0; trial < trials; trial++) {
        struct random random = random_stream(2, RANDOM_OTHER, trial);
        struct sequential test = {.risk = 0.05, .margin = 0.03};
        while (!sequential_judge(&test) && test.wins + test.losses < 10000)
            ++*(random_fraction(&random) < chance ? &test.wins : &test.losses);
        stopping.share[sequential_judge(&test)] += 1.0 / trials;
        stopping.mean_games += (double)(test.wins + test.losses) / trials;
    }
    return stopping;
}
