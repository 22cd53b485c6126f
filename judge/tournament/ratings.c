/*
 * Newton's method on the log posterior, which is strictly concave. Strengths are in natural log odds. A step
 * visits only the pairs that met, which in a Swiss are few. Only the variances need a dense matrix.
 */
#include "judge/tournament/ratings.h"

#include <math.h>
#include <string.h>

#include "judge/tournament/cholesky.h"
#include "validator/support/vec.h"

#define ELO_PER_UNIT (400 / M_LN10)
#define WIDEST_PRIOR (RATING_WIDEST_PRIOR * RATING_WIDEST_PRIOR / (ELO_PER_UNIT * ELO_PER_UNIT))
#define USUAL_PRIOR (WIDEST_PRIOR / 4)
#define CONFIDENCE 0.95
#define CLOSE_ENOUGH 1e-7
#define PRIOR_CLOSE_ENOUGH 0.01 /* of its variance */
#define SOLVED 1e-16            /* of the squared residual at the start */

enum {
    STEP_LIMIT = 100,
    BISECTIONS = 30,
};

/* How the prior's variance is fitted. */
struct prior_rule {
    /* The posterior peaks nearer to zero than its mean lies. This makes up for that; simulation set it. */
    double peak_shortfall;
    double widest;
};

/* A rating gains from being cautious, but an interval must allow that the field is as unequal as it looks. */
static const struct prior_rule FOR_RATINGS = {1.2, WIDEST_PRIOR}, FOR_INTERVALS = {1.35, 4 * WIDEST_PRIOR};

/* Two entrants that met. */
struct meeting {
    uint32_t high, low; /* by number */
    double won, played; /* `won` and `chance` are those of `high` */
    double chance, information;
};

struct fit {
    size_t size;
    VEC(struct meeting) meetings;
    double prior;      /* its variance */
    double determined; /* how many of the strengths the matches determine, rather than the prior */
    double *strength, *variance;
    double *curvature; /* the diagonal of minus the Hessian; the meetings' `information` is the rest */
    double *step, *trial, *residual, *direction, *product;
    double *matrix, (*panel)[CHOLESKY_PANEL];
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
        pair->chance = 1 / (1 + exp(fit->strength[pair->low] - fit->strength[pair->high]));
        pair->information = pair->played * pair->chance * (1 - pair->chance);
        fit->step[pair->high] += pair->won - pair->played * pair->chance;
        fit->step[pair->low] -= pair->won - pair->played * pair->chance;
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
static void solve(struct fit *fit, double *vector)
{
    const size_t size = fit->size;
    double *residual = memcpy(fit->residual, vector, size * sizeof *vector);
    double *direction = memcpy(fit->direction, vector, size * sizeof *vector);
    memset(vector, 0, size * sizeof *vector);
    double left = dot(residual, residual, size);
    const double goal = SOLVED * left;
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
    solve(fit, fit->step);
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

/* Of each strength less the field's mean. Matches say nothing of that mean, so it has the prior's variance.
 */
static void find_variances(struct fit *fit)
{
    const size_t size = fit->size;
    memset(fit->matrix, 0, size * size * sizeof *fit->matrix);
    for (size_t i = 0; i < size; i++)
        fit->matrix[i * size + i] = fit->curvature[i];
    FOREACH_ELEMENT (pair, &fit->meetings)
        fit->matrix[pair->high * size + pair->low] = -pair->information;
    cholesky_inverse_diagonal(fit->matrix, size, fit->panel, fit->variance);
    fit->determined = (double)size - 1;
    for (size_t i = 0; i < size; i++) {
        fit->variance[i] = fmax(fit->variance[i] - fit->prior / (double)size, 0);
        fit->determined -= fit->variance[i] / fit->prior;
    }
}

/*
 * The variance that these strengths call for (MacKay, "Bayesian interpolation", 1992): their squares, over
 * the number of them that the matches determine. One more, of variance USUAL_PRIOR, keeps it from vanishing.
 */
static double fitting_prior(const struct fit *fit, struct prior_rule rule)
{
    const double squares = rule.peak_shortfall * dot(fit->strength, fit->strength, fit->size);
    return fmin((squares + USUAL_PRIOR) / (fit->determined + 1), rule.widest);
}

static void settle(struct fit *fit, struct prior_rule rule, double prior)
{
    for (int rounds = 0; rounds < STEP_LIMIT && fabs(prior - fit->prior) > PRIOR_CLOSE_ENOUGH * prior;
         rounds++) {
        fit->prior = prior;
        for (int steps = 0; steps < STEP_LIMIT && climb(fit); steps++)
            continue;
        find_variances(fit);
        prior = fitting_prior(fit, rule);
    }
}

/*
 * How far the posterior's mean lies from its peak, by the third derivatives. Wins put a floor under a
 * strength, but no ceiling over it, so the mean of one that seldom lost is well above its peak.
 */
static void find_skew(struct fit *fit, double *skew)
{
    memset(skew, 0, fit->size * sizeof *skew);
    FOREACH_ELEMENT (pair, &fit->meetings) {
        const double variance = fit->variance[pair->high] + fit->variance[pair->low];
        const double pull = variance * pair->information * (pair->chance - 0.5);
        skew[pair->high] += pull;
        skew[pair->low] -= pull;
    }
    solve(fit, skew);
}

/* The logarithm of the prior's variance is itself only known to a variance of 2 / (determined + 1). */
static void add_doubt_of_prior(struct fit *fit)
{
    double *slope = fit->trial; /* of each strength, against that logarithm */
    for (size_t i = 0; i < fit->size; i++)
        slope[i] = fit->strength[i] / fit->prior;
    solve(fit, slope);
    for (size_t i = 0; i < fit->size; i++)
        fit->variance[i] += slope[i] * slope[i] * 2 / (fit->determined + 1);
}

/* The distance from zero within which a normal variable stays with CONFIDENCE. */
static double margin_for(double mean, double variance)
{
    const double scale = sqrt(2 * variance);
    double low = 0, high = fabs(mean) + 2 * scale;
    for (int i = 0; i < BISECTIONS && scale > 0; i++) {
        const double middle = (low + high) / 2;
        const double within = (erf((middle - mean) / scale) + erf((middle + mean) / scale)) / 2;
        *(within < CONFIDENCE ? &low : &high) = middle;
    }
    return high;
}

static void set_intervals(struct fit *fit, struct rating *ratings)
{
    settle(fit, FOR_INTERVALS, fitting_prior(fit, FOR_INTERVALS));
    double *skew = fit->step;
    find_skew(fit, skew);
    add_doubt_of_prior(fit);
    for (size_t i = 0; i < fit->size; i++) {
        const double elo = ratings[i].elo;
        const double offset = fit->strength[i] + skew[i] - (elo - RATING_MEAN) / ELO_PER_UNIT;
        const double margin = ELO_PER_UNIT * margin_for(offset, fit->variance[i]);
        ratings[i].interval = (struct interval){elo - margin, elo + margin};
    }
}

/* In an order of their own, whatever that of the matches. */
static bool list_meetings(struct fit *fit, const struct match *matches, size_t count)
{
    const size_t size = fit->size;
    double *won = fit->matrix; /* [i * size + j]: the points that i took from j */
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
    AUTO_FREE double *room = calloc((COUNT_OF(vectors) + entrants) * entrants + 1, sizeof *room);
    AUTO_FREE void *panel = calloc(entrants + 1, sizeof *fit.panel);
    if (!room || !panel)
        return false;
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        *vectors[i] = room + i * entrants;
    fit.matrix = room + COUNT_OF(vectors) * entrants;
    fit.panel = panel;
    const bool listed = list_meetings(&fit, matches, count);
    if (listed && entrants) {
        settle(&fit, FOR_RATINGS, WIDEST_PRIOR);
        for (size_t i = 0; i < entrants; i++)
            ratings[i].elo = RATING_MEAN + ELO_PER_UNIT * fit.strength[i];
        set_intervals(&fit, ratings);
    }
    vec_free(&fit.meetings);
    return listed;
}
