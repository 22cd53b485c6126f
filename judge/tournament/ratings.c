/*
 * Newton's method on the log posterior, which is strictly concave. Strengths are in natural log odds. Every
 * step visits only the pairs that met, which in a Swiss are few.
 */
#include "judge/tournament/ratings.h"

#include <math.h>
#include <string.h>

#include "judge/tournament/rating_errors.h"
#include "validator/engine/random.h"
#include "validator/support/vec.h"

#define WIDEST_PRIOR (600.0 * 600.0 / (ELO_PER_UNIT * ELO_PER_UNIT)) /* a variance */
#define USUAL_PRIOR (WIDEST_PRIOR / 4)
#define ERRORS_IN_MARGIN 1.96 /* for 95% */
#define CLOSE_ENOUGH 1e-7
#define PRIOR_CLOSE_ENOUGH 0.01 /* of its variance */
#define STEP_SOLVED 1e-16       /* of the squared residual at the start */
#define PROBE_SOLVED 1e-9       /* the same, for a variance, whose error is in proportion to that square */

/* The posterior peaks nearer to zero than its mean lies. This makes up for that; simulation set it. */
#define PEAK_SHORTFALL 1.2

enum {
    STEP_LIMIT = 100,
    PROBES = 128,
};

struct fit {
    size_t size;
    VEC(struct meeting) meetings;
    double prior;      /* its variance */
    double determined; /* how many of the strengths the matches determine, rather than the prior */
    double *strength, *variance;
    double *curvature; /* the diagonal of minus the Hessian; the meetings' `information` is the rest */
    double *step, *trial, *residual, *direction, *product;
};

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static double log_posterior(const struct fit *fit, const double *strength)
{
    double sum = -dot(strength, strength, fit->size) / (2 * fit->prior);
    FOREACH_ELEMENT (pair, &fit->meetings) {
        const double lead = strength[pair->high] - strength[pair->low];
        sum += pair->won * lead - pair->played * log1p(exp(lead));
    }
    return sum;
}

/* Leaves the gradient in `step`. */
static void differentiate(struct fit *fit)
{
    for (size_t i = 0; i < fit->size; i++) {
        fit->step[i] = -fit->strength[i] / fit->prior;
        fit->curvature[i] = 1 / fit->prior;
    }
    FOREACH_ELEMENT (pair, &fit->meetings) {
        const double chance = 1 / (1 + exp(fit->strength[pair->low] - fit->strength[pair->high]));
        pair->information = pair->played * chance * (1 - chance);
        fit->step[pair->high] += pair->won - pair->played * chance;
        fit->step[pair->low] -= pair->won - pair->played * chance;
        fit->curvature[pair->high] += pair->information;
        fit->curvature[pair->low] += pair->information;
    }
}

static void multiply(const struct fit *fit, const double *vector, double *product)
{
    for (size_t i = 0; i < fit->size; i++)
        product[i] = fit->curvature[i] * vector[i];
    FOREACH_ELEMENT (pair, &fit->meetings) {
        product[pair->high] -= pair->information * vector[pair->low];
        product[pair->low] -= pair->information * vector[pair->high];
    }
}

/* Divides the vector by minus the Hessian, with conjugate gradients (Hestenes and Stiefel, 1952). */
static void solve(struct fit *fit, double *vector, double solved)
{
    const size_t size = fit->size;
    double *residual = memcpy(fit->residual, vector, size * sizeof *vector);
    double *direction = memcpy(fit->direction, vector, size * sizeof *vector);
    memset(vector, 0, size * sizeof *vector);
    double left = dot(residual, residual, size);
    const double goal = solved * left;
    for (size_t steps = 0; steps < size + STEP_LIMIT && left > goal; steps++) {
        multiply(fit, direction, fit->product);
        const double length = left / dot(direction, fit->product, size), before = left;
        for (size_t i = 0; i < size; i++) {
            vector[i] += length * direction[i];
            residual[i] -= length * fit->product[i];
        }
        left = dot(residual, residual, size);
        for (size_t i = 0; i < size; i++)
            direction[i] = residual[i] + left / before * direction[i];
    }
}

/* Takes Newton's step, halved until it climbs. False at the top. */
static bool climb(struct fit *fit)
{
    differentiate(fit);
    solve(fit, fit->step, STEP_SOLVED);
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

/* The variances of entrant `first` and of every PROBES-th after it, from one solution. */
static void probe(struct fit *fit, size_t first, struct random *random)
{
    double *signs = memset(fit->trial, 0, fit->size * sizeof *signs), *solution = fit->step, sum = 0;
    for (size_t i = first; i < fit->size; i += PROBES)
        sum += signs[i] = random_below(random, 2) ? 1 : -1;
    for (size_t i = 0; i < fit->size; i++)
        solution[i] = signs[i] - sum / (double)fit->size;
    solve(fit, solution, PROBE_SOLVED);
    for (size_t i = first; i < fit->size; i += PROBES)
        fit->variance[i] = signs[i] * solution[i];
}

/*
 * Of each strength less the field's mean: the diagonal of an inverse, which is exact for up to PROBES
 * entrants. In a larger field some share a probe, with random signs so that their covariances cancel in the
 * sum (Bekas, Kokiopoulou and Saad, "An estimator for the diagonal of a matrix", 2007).
 */
static void find_variances(struct fit *fit)
{
    struct random random = random_stream(0, RANDOM_OTHER, 0);
    for (size_t first = 0; first < PROBES && first < fit->size; first++)
        probe(fit, first, &random);
    fit->determined = (double)fit->size - 1;
    for (size_t i = 0; i < fit->size; i++)
        fit->determined -= fit->variance[i] / fit->prior;
}

/*
 * The variance that these strengths call for (MacKay, "Bayesian interpolation", 1992): their squares, over
 * the number of them that the matches determine. One more, of variance USUAL_PRIOR, keeps it from vanishing.
 */
static double fitting_prior(const struct fit *fit)
{
    const double squares = PEAK_SHORTFALL * dot(fit->strength, fit->strength, fit->size);
    return fmin((squares + USUAL_PRIOR) / (fit->determined + 1), WIDEST_PRIOR);
}

static void settle(struct fit *fit)
{
    double prior = WIDEST_PRIOR;
    for (int rounds = 0; rounds < STEP_LIMIT && fabs(prior - fit->prior) > PRIOR_CLOSE_ENOUGH * prior;
         rounds++) {
        fit->prior = prior;
        for (int steps = 0; steps < STEP_LIMIT && climb(fit); steps++)
            continue;
        find_variances(fit);
        prior = fitting_prior(fit);
    }
}

static bool rate(struct fit *fit, struct rating *ratings)
{
    settle(fit);
    const struct fitted_field field = {fit->size, fit->meetings.count, fit->meetings.item, fit->strength,
                                       fit->variance};
    double *errors = fit->step;
    if (!rating_errors_estimate(&field, errors))
        return false;
    for (size_t i = 0; i < fit->size; i++) {
        const double elo = RATING_MEAN + ELO_PER_UNIT * fit->strength[i];
        const double margin = ERRORS_IN_MARGIN * ELO_PER_UNIT * errors[i];
        ratings[i] = (struct rating){elo, {elo - margin, elo + margin}};
    }
    return true;
}

/* In an order of their own, whatever that of the matches. */
static bool list_meetings(struct fit *fit, const struct match *matches, size_t count)
{
    const size_t size = fit->size;
    AUTO_FREE double *won = calloc(size * size + 1, sizeof *won); /* [i * size + j]: what i took from j */
    if (!won)
        return false;
    for (const struct match *match = matches; match < matches + count; match++)
        for (int side = 0; side < 2 && match->entrant[1] != BYE && !match->repeat; side++)
            won[match->entrant[side] * size + match->entrant[!side]] += match_points(match, side);
    for (uint32_t high = 0; high < size; high++)
        for (uint32_t low = 0; low < high; low++) {
            const double played = won[high * size + low] + won[low * size + high];
            if (played > 0)
                vec_push(&fit->meetings,
                         (struct meeting){high, low, won[high * size + low], .played = played});
        }
    return !fit->meetings.failed;
}

bool ratings_compute(size_t entrants, const struct match *matches, size_t count, struct rating *ratings)
{
    struct fit fit = {.size = entrants};
    double **vectors[] = {&fit.strength, &fit.variance, &fit.curvature, &fit.step,
                          &fit.trial,    &fit.residual, &fit.direction, &fit.product};
    AUTO_FREE double *room = calloc(COUNT_OF(vectors) * entrants + 1, sizeof *room);
    if (!room)
        return false;
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        *vectors[i] = room + i * entrants;
    const bool rated = list_meetings(&fit, matches, count) && (!entrants || rate(&fit, ratings));
    vec_free(&fit.meetings);
    return rated;
}
