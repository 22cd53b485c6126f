/*
 * The curvature of the fit understates the errors, for two reasons. Wins put a floor under a strength but no
 * ceiling over it. And a Swiss compares mostly neighbours, so the prior decides much of the distance between
 * top and bottom, although the width and the shape of the field are not known.
 *
 * So this samples the posterior of a model that is unsure of both. Strengths come from a mixture of normal
 * groups, with the priors and Gibbs steps of Richardson and Green ("On Bayesian analysis of mixtures with an
 * unknown number of components", 1997), for a fixed number of groups, some of which may be empty. The
 * strengths move by Hamiltonian Monte Carlo (Neal, "MCMC using Hamiltonian dynamics", 2011).
 */
#include "judge/tournament/rating_errors.h"

#include <string.h>

#include "validator/engine/random.h"
#include "validator/support/cleanup.h"

#define GROUP_DEVIATION (400 / ELO_PER_UNIT) /* within a group, before any match is seen */
#define PRECISION_SHAPE 2.0 /* of the gamma distribution that the groups' precisions come from */

enum {
    GROUPS = 4,
    WARM_UP_DRAWS = 100,
    DRAWS = 1000,
    LEAP_LIMIT = 100,
};

struct group {
    double weight, mean, precision;
};

struct entrant {
    double strength, trial; /* where it is, and where the move under way has brought it */
    double odds, gradient;  /* at `trial` */
    double momentum, inverse_mass;
    double information; /* the part of its mass that its matches give */
    const struct group *group;
};

struct sampler {
    const struct fitted_field *field;
    struct entrant *entrants, *end;
    struct group groups[GROUPS];
    double mean_precision; /* of the prior for a group's mean */
    double precision_rate; /* goes with PRECISION_SHAPE, and is sampled too */
    double leap, duration; /* the mean of a leapfrog step, and of a whole move */
    struct random random;
};

/* By Marsaglia's polar method. */
static double draw_normal(struct random *random)
{
    for (;;) {
        const double x = 2 * random_fraction(random) - 1, y = 2 * random_fraction(random) - 1;
        const double square = x * x + y * y;
        if (square > 0 && square < 1)
            return x * sqrt(-2 * log(square) / square);
    }
}

/* For a shape of 1 or more (Marsaglia and Tsang, "A simple method for generating gamma variables", 2000). */
static double draw_gamma(struct random *random, double shape, double rate)
{
    const double d = shape - 1.0 / 3;
    for (;;) {
        const double x = draw_normal(random), root = 1 + x / sqrt(9 * d), v = root * root * root;
        if (v > 0 && log1p(-random_fraction(random)) < x * x / 2 + d * (1 - v + log(v)))
            return d * v / rate;
    }
}

static void draw_memberships(struct sampler *sampler)
{
    double peak[GROUPS];
    for (int i = 0; i < GROUPS; i++)
        peak[i] = sampler->groups[i].weight * sqrt(sampler->groups[i].precision);
    for (struct entrant *entrant = sampler->entrants; entrant < sampler->end; entrant++) {
        double density[GROUPS], sum = 0;
        for (int i = 0; i < GROUPS; i++) {
            const double distance = entrant->strength - sampler->groups[i].mean;
            sum += density[i] = peak[i] * exp(-sampler->groups[i].precision * distance * distance / 2);
        }
        int chosen = 0;
        for (sum *= random_fraction(&sampler->random); chosen < GROUPS - 1 && sum >= density[chosen];)
            sum -= density[chosen++];
        entrant->group = &sampler->groups[chosen];
    }
}

static void draw_group(struct sampler *sampler, struct group *group)
{
    double members = 0, sum = 0, squares = 0;
    for (const struct entrant *entrant = sampler->entrants; entrant < sampler->end; entrant++) {
        const double member = entrant->group == group;
        members += member;
        sum += member * entrant->strength;
        squares += member * (entrant->strength - group->mean) * (entrant->strength - group->mean);
    }
    struct random *random = &sampler->random;
    group->weight = draw_gamma(random, 1 + members, 1);
    group->precision =
        draw_gamma(random, PRECISION_SHAPE + members / 2, sampler->precision_rate + squares / 2);
    const double certainty = members * group->precision + sampler->mean_precision;
    group->mean = sum * group->precision / certainty + draw_normal(random) / sqrt(certainty);
}

static void draw_groups(struct sampler *sampler)
{
    double rate = 1 / (GROUP_DEVIATION * GROUP_DEVIATION);
    for (struct group *group = sampler->groups; group < sampler->groups + GROUPS; group++) {
        draw_group(sampler, group);
        rate += group->precision;
    }
    sampler->precision_rate = draw_gamma(&sampler->random, 1 + GROUPS * PRECISION_SHAPE, rate);
}

/* Of the log posterior, at the trial strengths. */
static void find_gradient(struct sampler *sampler)
{
    const struct fitted_field *field = sampler->field;
    for (struct entrant *entrant = sampler->entrants; entrant < sampler->end; entrant++) {
        entrant->odds = exp(entrant->trial);
        entrant->gradient = entrant->group->precision * (entrant->group->mean - entrant->trial);
    }
    for (const struct meeting *pair = field->meetings; pair < field->meetings + field->meeting_count;
         pair++) {
        struct entrant *high = &sampler->entrants[pair->high], *low = &sampler->entrants[pair->low];
        const double surprise = pair->won - pair->played * high->odds / (high->odds + low->odds);
        high->gradient += surprise;
        low->gradient -= surprise;
    }
}

/* Call find_gradient first. */
static double log_likelihood(const struct sampler *sampler)
{
    const struct fitted_field *field = sampler->field;
    double sum = 0;
    for (const struct meeting *pair = field->meetings; pair < field->meetings + field->meeting_count;
         pair++) {
        const struct entrant *high = &sampler->entrants[pair->high], *low = &sampler->entrants[pair->low];
        sum += pair->won * high->trial + (pair->played - pair->won) * low->trial -
               pair->played * log(high->odds + low->odds);
    }
    return sum;
}

static double energy(const struct sampler *sampler)
{
    double twice = 0;
    for (const struct entrant *entrant = sampler->entrants; entrant < sampler->end; entrant++) {
        const double distance = entrant->trial - entrant->group->mean;
        twice += entrant->group->precision * distance * distance +
                 entrant->inverse_mass * entrant->momentum * entrant->momentum;
    }
    return twice / 2 - log_likelihood(sampler);
}

static void leapfrog(struct sampler *sampler, double leap)
{
    for (struct entrant *entrant = sampler->entrants; entrant < sampler->end; entrant++) {
        entrant->momentum += leap / 2 * entrant->gradient;
        entrant->trial += leap * entrant->inverse_mass * entrant->momentum;
    }
    find_gradient(sampler);
    for (struct entrant *entrant = sampler->entrants; entrant < sampler->end; entrant++)
        entrant->momentum += leap / 2 * entrant->gradient;
}

static void draw_strengths(struct sampler *sampler)
{
    struct random *random = &sampler->random;
    for (struct entrant *entrant = sampler->entrants; entrant < sampler->end; entrant++) {
        entrant->trial = entrant->strength;
        entrant->inverse_mass = 1 / (entrant->information + entrant->group->precision);
        entrant->momentum = draw_normal(random) / sqrt(entrant->inverse_mass);
    }
    find_gradient(sampler);
    const double before = energy(sampler), leap = sampler->leap * (0.5 + random_fraction(random));
    for (int leaps = (int)fmin(ceil(sampler->duration / sampler->leap), LEAP_LIMIT); leaps > 0; leaps--)
        leapfrog(sampler, leap);
    if (random_fraction(random) < exp(before - energy(sampler)))
        for (struct entrant *entrant = sampler->entrants; entrant < sampler->end; entrant++)
            entrant->strength = entrant->trial;
}

/*
 * An entrant's mass is its curvature, with 1 more because that of a record of nearly all wins varies much. A
 * move then lasts a quarter of the slowest entrant's swing. Leaps shrink as the fourth root of the entrants,
 * which keeps most moves accepted.
 */
static void start_entrants(struct sampler *sampler)
{
    const struct fitted_field *field = sampler->field;
    for (size_t i = 0; i < field->size; i++)
        sampler->entrants[i] = (struct entrant){field->strength[i], .information = 1};
    for (const struct meeting *pair = field->meetings; pair < field->meetings + field->meeting_count;
         pair++) {
        sampler->entrants[pair->high].information += pair->information;
        sampler->entrants[pair->low].information += pair->information;
    }
    double slowest = 1;
    for (size_t i = 0; i < field->size; i++)
        slowest = fmax(slowest, field->variance[i] * sampler->entrants[i].information);
    sampler->duration = M_PI_2 * sqrt(slowest);
    sampler->leap = 1.2 * pow((double)field->size, -0.25);
}

/* The groups' means may be anywhere in the fitted range, and well beyond it. */
static void start_groups(struct sampler *sampler)
{
    double lowest = 0, highest = 0;
    for (const struct entrant *entrant = sampler->entrants; entrant < sampler->end; entrant++) {
        lowest = fmin(lowest, entrant->strength);
        highest = fmax(highest, entrant->strength);
    }
    sampler->mean_precision = pow(fmax((highest - lowest) / 2, GROUP_DEVIATION), -2);
    sampler->precision_rate = GROUP_DEVIATION * GROUP_DEVIATION;
    for (int i = 0; i < GROUPS; i++)
        sampler->groups[i] = (struct group){1, 0, 1 / sampler->precision_rate};
}

static void add_squared_errors(const struct sampler *sampler, double *squares)
{
    const struct fitted_field *field = sampler->field;
    double sum = 0;
    for (size_t i = 0; i < field->size; i++)
        sum += sampler->entrants[i].strength;
    for (size_t i = 0; i < field->size; i++) {
        const double error = sampler->entrants[i].strength - sum / (double)field->size - field->strength[i];
        squares[i] += error * error;
    }
}

bool rating_errors_estimate(const struct fitted_field *field, double *errors)
{
    AUTO_FREE struct entrant *entrants = calloc(field->size, sizeof *entrants);
    if (!entrants)
        return false;
    struct sampler sampler = {field, entrants, entrants + field->size,
                              .random = random_stream(0, RANDOM_OTHER, 0)};
    start_entrants(&sampler);
    start_groups(&sampler);
    memset(errors, 0, field->size * sizeof *errors);
    for (int draw = -WARM_UP_DRAWS; draw < DRAWS; draw++) {
        draw_memberships(&sampler);
        draw_groups(&sampler);
        draw_strengths(&sampler);
        if (draw >= 0)
            add_squared_errors(&sampler, errors);
    }
    for (size_t i = 0; i < field->size; i++)
        errors[i] = sqrt(errors[i] / DRAWS);
    return true;
}
