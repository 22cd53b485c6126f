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

/* How true strengths are distributed. Each has a standard deviation of 1 before it is scaled. */
enum field_shape {
    FIELD_NORMAL,
    FIELD_UNIFORM,
    FIELD_TWO_GROUPS,
    FIELD_LONG_TAIL, /* exponential: a few are far ahead */
};

struct field {
    enum pairing_system system;
    size_t entrants;
    double spread; /* in Elo */
    enum field_shape shape;
};

struct recovery {
    double coverage; /* the share of intervals that hold the truth */
    double margin;   /* the mean of half their width, in Elo */
    double error;    /* root mean square, in Elo */
    double slope;    /* of the ratings on the truth */
};

static inline double draw_strength(enum field_shape shape, struct random *random)
{
    const double exponential = -log1p(-random_fraction(random)), uniform = random_fraction(random);
    const double normal = sqrt(2 * exponential) * cos(2 * M_PI * uniform);
    return shape == FIELD_NORMAL      ? normal
           : shape == FIELD_UNIFORM   ? sqrt(12) * uniform
           : shape == FIELD_LONG_TAIL ? exponential
                                      : 0.6 * normal + (random_below(random, 2) ? 0.8 : -0.8);
}

/* Centred as ratings are. */
static inline void draw_strengths(double *elo, struct field field, struct random *random)
{
    double sum = 0;
    for (size_t i = 0; i < field.entrants; i++)
        sum += elo[i] = field.spread * draw_strength(field.shape, random);
    for (size_t i = 0; i < field.entrants; i++)
        elo[i] += RATING_MEAN - sum / (double)field.entrants;
}

static inline size_t simulate_tournament(enum pairing_system system, const double *elo, size_t entrants,
                                         struct match *matches, struct random *random)
{
    const size_t rounds =
        system == PAIRING_SWISS ? pairing_swiss_rounds(entrants) : pairing_all_rounds(entrants);
    size_t count = 0;
    for (size_t round = 0; round < rounds; round++) {
        struct pair pairs[ENTRANT_LIMIT / 2] = {0};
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

/* The constants of ratings.c were set on normal fields with seed 1, so any other seed is held out. */
static inline struct recovery simulate_ratings(struct field field, uint64_t seed, int trials)
{
    static struct match matches[ENTRANT_LIMIT * 6 * SIMULATED_LEGS]; /* a Swiss of 12 rounds */
    static struct rating ratings[ENTRANT_LIMIT];
    static double elo[ENTRANT_LIMIT];
    double covered = 0, margins = 0, squares = 0, products = 0, truths = 0;
    for (int trial = 0; trial < trials; trial++) {
        struct random random = random_stream(seed, RANDOM_OTHER, trial);
        draw_strengths(elo, field, &random);
        const size_t count = simulate_tournament(field.system, elo, field.entrants, matches, &random);
        ratings_compute(field.entrants, matches, count, ratings);
        for (size_t i = 0; i < field.entrants; i++) {
            covered += ratings[i].interval.low <= elo[i] && elo[i] <= ratings[i].interval.high;
            margins += ratings[i].interval.high - ratings[i].elo;
            squares += pow(ratings[i].elo - elo[i], 2);
            products += (ratings[i].elo - RATING_MEAN) * (elo[i] - RATING_MEAN);
            truths += pow(elo[i] - RATING_MEAN, 2);
        }
    }
    const double count = (double)field.entrants * trials;
    return (struct recovery){covered / count, margins / count, sqrt(squares / count), products / truths};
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
