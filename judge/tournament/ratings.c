/* Newton's method on the log posterior, which is strictly concave. Strengths are in natural log odds. */
#include "judge/tournament/ratings.h"

#include <math.h>
#include <string.h>

#define ELO_PER_UNIT (400 / M_LN10)
#define WIDEST_PRIOR (RATING_WIDEST_PRIOR * RATING_WIDEST_PRIOR / (ELO_PER_UNIT * ELO_PER_UNIT))
#define USUAL_PRIOR (WIDEST_PRIOR / 4)
/*
 * The posterior peaks nearer to zero than its mean lies. This makes up for that, and was set by simulation.
 */
#define PEAK_SHORTFALL 1.2
#define NORMAL_95 1.959963984540054
#define CLOSE_ENOUGH 1e-7
#define PRIOR_CLOSE_ENOUGH 0.01 /* of its variance */

enum {
    STEP_LIMIT = 100
};

struct fit {
    size_t size;
    double *won;       /* [i * size + j]: the points that i took from j */
    double *curvature; /* minus the Hessian, and then its Cholesky factor: the lower triangle only */
    double *strength, *step, *trial;
    double prior; /* its variance */
};

static double log_posterior(const struct fit *fit, const double *strength)
{
    double sum = 0;
    for (size_t i = 0; i < fit->size; i++) {
        sum -= strength[i] * strength[i] / (2 * fit->prior);
        for (size_t j = 0; j < fit->size; j++)
            if (fit->won[i * fit->size + j])
                sum -= fit->won[i * fit->size + j] * log1p(exp(strength[j] - strength[i]));
    }
    return sum;
}

/* Leaves the gradient in `step`. */
static void differentiate(struct fit *fit)
{
    const size_t size = fit->size;
    for (size_t i = 0; i < size; i++) {
        fit->step[i] = -fit->strength[i] / fit->prior;
        fit->curvature[i * size + i] = 1 / fit->prior;
        for (size_t j = 0; j < i; j++) {
            const double won = fit->won[i * size + j], played = won + fit->won[j * size + i];
            const double chance = 1 / (1 + exp(fit->strength[j] - fit->strength[i]));
            const double information = played * chance * (1 - chance);
            fit->step[i] += won - played * chance;
            fit->step[j] -= won - played * chance;
            fit->curvature[i * size + j] = -information;
            fit->curvature[i * size + i] += information;
            fit->curvature[j * size + j] += information;
        }
    }
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void factor(double *matrix, size_t size)
{
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j <= i; j++) {
            const double rest = matrix[i * size + j] - dot(matrix + i * size, matrix + j * size, j);
            matrix[i * size + j] = i == j ? sqrt(rest) : rest / matrix[j * size + j];
        }
}

/* For a vector that is zero before `first`. */
static void solve_lower(const double *lower, size_t size, double *vector, size_t first)
{
    for (size_t i = first; i < size; i++)
        vector[i] =
            (vector[i] - dot(lower + i * size + first, vector + first, i - first)) / lower[i * size + i];
}

static void solve_upper(const double *lower, size_t size, double *vector)
{
    for (size_t i = size; i--;) {
        vector[i] /= lower[i * size + i];
        for (size_t j = 0; j < i; j++)
            vector[j] -= lower[i * size + j] * vector[i];
    }
}

/* Takes Newton's step, halved until it climbs. False at the top. */
static bool climb(struct fit *fit)
{
    differentiate(fit);
    factor(fit->curvature, fit->size);
    solve_lower(fit->curvature, fit->size, fit->step, 0);
    solve_upper(fit->curvature, fit->size, fit->step);
    const double height = log_posterior(fit, fit->strength);
    const double length = sqrt(dot(fit->step, fit->step, fit->size));
    for (int halvings = 0; ldexp(length, -halvings) > CLOSE_ENOUGH; halvings++) {
        for (size_t i = 0; i < fit->size; i++)
            fit->trial[i] = fit->strength[i] + ldexp(fit->step[i], -halvings);
        if (log_posterior(fit, fit->trial) > height) {
            memcpy(fit->strength, fit->trial, fit->size * sizeof *fit->trial);
            return true;
        }
    }
    return false;
}

/* Of a strength less the field's mean. Matches say nothing of that mean, so it has the prior's variance. */
static double variance(struct fit *fit, size_t entrant)
{
    memset(fit->step, 0, fit->size * sizeof *fit->step);
    fit->step[entrant] = 1;
    solve_lower(fit->curvature, fit->size, fit->step, entrant);
    return fmax(dot(fit->step, fit->step, fit->size) - fit->prior / (double)fit->size, 0);
}

/*
 * The variance that these strengths call for (MacKay, "Bayesian interpolation", 1992): their squares, over
 * the number of them that the matches determine. One more, of variance USUAL_PRIOR, keeps it from vanishing.
 */
static double fitting_prior(struct fit *fit)
{
    double determined = (double)fit->size - 1;
    for (size_t i = 0; i < fit->size; i++)
        determined -= variance(fit, i) / fit->prior;
    const double squares = PEAK_SHORTFALL * dot(fit->strength, fit->strength, fit->size);
    return fmin((squares + USUAL_PRIOR) / (determined + 1), WIDEST_PRIOR);
}

static void settle(struct fit *fit)
{
    double prior = WIDEST_PRIOR;
    for (int rounds = 0; rounds < STEP_LIMIT && fabs(prior - fit->prior) > PRIOR_CLOSE_ENOUGH * prior;
         rounds++) {
        fit->prior = prior;
        for (int steps = 0; steps < STEP_LIMIT && climb(fit); steps++)
            continue;
        prior = fitting_prior(fit);
    }
}

bool ratings_compute(size_t entrants, const struct match *matches, size_t count, struct rating *ratings)
{
    const size_t square = entrants * entrants;
    AUTO_FREE double *room = calloc(2 * square + 3 * entrants + 1, sizeof *room);
    if (!room)
        return false;
    double *vectors = room + 2 * square;
    struct fit fit = {
        entrants, room, room + square, vectors, vectors + entrants, .trial = vectors + 2 * entrants};
    for (const struct match *match = matches; match < matches + count; match++)
        for (int side = 0; side < 2 && match->entrant[1] != BYE && !match->repeat; side++)
            fit.won[match->entrant[side] * entrants + match->entrant[!side]] += match_points(match, side);
    settle(&fit);
    for (size_t i = 0; i < entrants; i++) {
        const double elo = RATING_MEAN + ELO_PER_UNIT * fit.strength[i];
        const double margin = NORMAL_95 * ELO_PER_UNIT * sqrt(variance(&fit, i));
        ratings[i] = (struct rating){elo, {elo - margin, elo + margin}};
    }
    return true;
}
