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
    /*
     * The priors in judge/tournament were chosen on the shapes above, with seed 1, and never on those below.
     */
    FIELD_LOG_NORMAL,
    FIELD_TWO_TAILS,   /* Laplace's */
    FIELD_THREE_TIERS, /* narrow, and far apart */
    FIELD_STRAGGLERS,  /* a tenth are far behind, as broken programs are */
};

struct field {
    enum pairing_system system;
    size_t entrants;
    double spread; /* in Elo */
    enum field_shape shape;
    size_t legs; /* matches of a pair that meets */
};

struct recovery {
    double coverage; /* the share of intervals that hold the truth */
    double doubt;    /* the standard error of that share */
    double margin;   /* the mean of half their width, in Elo */
    double error;    /* root mean square, in Elo */
    double slope;    /* of the ratings on the truth */
};

static inline double draw_strength(enum field_shape shape, struct random *random)
{
    const double exponential = -log1p(-random_fraction(random)), uniform = random_fraction(random);
    const double normal = sqrt(2 * exponential) * cos(2 * M_PI * uniform);
    switch (shape) {
    case FIELD_NORMAL:
        return normal;
    case FIELD_UNIFORM:
        return sqrt(12) * uniform;
    case FIELD_TWO_GROUPS:
        return 0.6 * normal + (random_below(random, 2) ? 0.8 : -0.8);
    case FIELD_LONG_TAIL:
        return exponential;
    case FIELD_LOG_NORMAL:
        return exp(normal / 2) / sqrt(exp(0.5) - exp(0.25));
    case FIELD_TWO_TAILS:
        return copysign(exponential, uniform - 0.5) / M_SQRT2;
    case FIELD_THREE_TIERS:
        return 0.2 * normal + 1.2 * random_below(random, 3);
    case FIELD_STRAGGLERS:
        return 0.6 * normal - (random_below(random, 10) ? 0 : 0.8 / 0.3);
    }
    return NAN;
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

static inline size_t simulate_tournament(struct field field, const double *elo, struct match *matches,
                                         struct random *random)
{
    const size_t entrants = field.entrants, legs = field.legs;
    const size_t rounds =
        field.system == PAIRING_SWISS ? pairing_swiss_rounds(entrants) : pairing_all_rounds(entrants);
    size_t count = 0;
    for (size_t round = 0; round < rounds; round++) {
        struct pair pairs[ENTRANT_LIMIT / 2] = {0};
        if (field.system == PAIRING_SWISS)
            pairing_swiss(entrants, matches, count, random->number, pairs);
        else
            pairing_round_robin(entrants, round, pairs);
        for (size_t i = 0; i < legs * pairing_pairs(entrants); i++) {
            const uint32_t a = pairs[i / legs].entrant[0], b = pairs[i / legs].entrant[1];
            const double chance = b == BYE ? 1 : 1 / (1 + pow(10, (elo[b] - elo[a]) / 400));
            matches[count++] = (struct match){{a, b}, .points = random_fraction(random) < chance};
        }
    }
    return count;
}

static inline struct recovery simulate_ratings(struct field field, uint64_t seed, int trials)
{
    static struct match matches[ENTRANT_LIMIT * 6 * SIMULATED_LEGS]; /* a Swiss of 12 rounds */
    static struct rating ratings[ENTRANT_LIMIT];
    static double elo[ENTRANT_LIMIT];
    struct moments shares = {0};
    double margins = 0, squares = 0, products = 0, truths = 0;
    for (int trial = 0; trial < trials; trial++) {
        struct random random = random_stream(seed, RANDOM_OTHER, trial);
        draw_strengths(elo, field, &random);
        const size_t count = simulate_tournament(field, elo, matches, &random);
        ratings_compute(field.entrants, matches, count, ratings);
        double covered = 0;
        for (size_t i = 0; i < field.entrants; i++) {
            covered += ratings[i].interval.low <= elo[i] && elo[i] <= ratings[i].interval.high;
            margins += ratings[i].interval.high - ratings[i].elo;
            squares += pow(ratings[i].elo - elo[i], 2);
            products += (ratings[i].elo - RATING_MEAN) * (elo[i] - RATING_MEAN);
            truths += pow(elo[i] - RATING_MEAN, 2);
        }
        moments_add(&shares, covered / (double)field.entrants);
    }
    const double count = (double)field.entrants * trials;
    return (struct recovery){shares.mean, sqrt(shares.squared_deviations) / trials, margins / count,
                             sqrt(squares / count), products / truths};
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
