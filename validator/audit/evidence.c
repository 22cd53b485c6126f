#include "validator/audit/evidence.h"

#include <math.h>

/*
 * Counts this close to their expectation win no bet, so they are given no evidence,
 * unworked. Less is always safe.
 */
static const double QUIET_Z = 2.5;

double evidence_average(const double *evidence, int count)
{
    double top = -INFINITY, sum = 0;
    for (int i = 0; i < count; i++)
        top = fmax(top, evidence[i]);
    for (int i = 0; i < count && isfinite(top); i++)
        sum += exp(evidence[i] - top);
    return isfinite(top) ? top + log(sum / count) : top;
}

void bet_add(struct bet *bet, double chance, uint64_t hits, uint64_t draws)
{
    if (!draws || chance <= 0 || chance >= 1)
        return;
    vec_push(&bet->strata, (struct stratum){chance, (double)hits, (double)(draws - hits)});
    bet->hits += (double)hits;
    bet->expected += chance * (double)draws;
    bet->draws += (double)draws;
}

static struct stratum facing(struct stratum stratum, bool against)
{
    return against ? (struct stratum){1 - stratum.chance, stratum.misses, stratum.hits} : stratum;
}

/*
 * Stakes a fixed share of the fortune on every draw, which is the best bet if the event is forced that often.
 */
static double one_sided(const struct stratum *strata, size_t count, bool against)
{
    enum {
        STAKES = 26
    }; /* from 0.97 down to 0.0002, each the last over the root of 2 */
    double gain = 0, variance = 0;
    for (size_t i = 0; i < count; i++) {
        const struct stratum s = facing(strata[i], against);
        gain += s.hits / s.chance - (s.hits + s.misses);
        variance += (s.hits + s.misses) * (1 - s.chance) / s.chance;
    }
    if (gain <= QUIET_Z * sqrt(variance))
        return -INFINITY;
    double fortunes[STAKES] = {0};
    for (int k = 0; k < STAKES; k++) {
        const double stake = 0.97 * exp2(-0.5 * k), loss = log1p(-stake);
        for (size_t i = 0; i < count; i++) {
            const struct stratum s = facing(strata[i], against);
            fortunes[k] += s.hits * log1p(stake * (1 / s.chance - 1)) + s.misses * loss;
        }
    }
    return evidence_average(fortunes, STAKES);
}

double bet_evidence(const struct bet *bet)
{
    const struct stratum *strata = bet->strata.item;
    const size_t count = bet->strata.count;
    return evidence_average((const double[]){one_sided(strata, count, false), one_sided(strata, count, true)},
                            2);
}

void bet_free(struct bet *bet)
{
    vec_free(&bet->strata);
}

void spread_add(struct spread *spread, const struct group *group)
{
    double draws = 0;
    int possible = 0;
    for (int i = 0; i < group->outcomes; i++) {
        draws += (double)group->count[i];
        possible += group->chance[i] > 0;
    }
    if (draws < 2 || possible < 2)
        return;
    vec_push(&spread->groups, *group);
    spread->freedom += possible - 1;
    for (int i = 0; i < group->outcomes; i++) {
        const double chance = group->chance[i], excess = (double)group->count[i] - chance * draws;
        if (chance <= 0)
            continue;
        spread->chi_square += excess * excess / (chance * draws);
        const double z = excess / sqrt(draws * chance * (1 - chance));
        if (z > spread->worst.z)
            spread->worst = (__typeof__(spread->worst)){
                group->label, i, group->outcomes, z, (double)group->count[i] / draws, chance, draws};
    }
}

static double log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

/*
 * The gambler learns each group's chances as it goes, from a Dirichlet prior of this weight at the true ones.
 */
static double learned_fortune(const struct group *group, double weight)
{
    double fortune = 0, draws = 0;
    for (int i = 0; i < group->outcomes; i++) {
        const double count = (double)group->count[i], prior = weight * group->chance[i];
        if (count > 0)
            fortune += log_gamma(prior + count) - log_gamma(prior) - count * log(group->chance[i]);
        draws += count;
    }
    return fortune + log_gamma(weight) - log_gamma(weight + draws);
}

double spread_evidence(const struct spread *spread)
{
    enum {
        WEIGHTS = 8
    }; /* from 1/2, each 6 times the last */
    if (spread->chi_square <= spread->freedom + QUIET_Z * sqrt(2 * spread->freedom))
        return -INFINITY;
    const struct group *groups = spread->groups.item;
    double fortunes[WEIGHTS] = {0};
    for (int k = 0; k < WEIGHTS; k++)
        for (size_t i = 0; i < spread->groups.count; i++)
            fortunes[k] += learned_fortune(&groups[i], 0.5 * pow(6, k));
    return evidence_average(fortunes, WEIGHTS);
}

void spread_free(struct spread *spread)
{
    vec_free(&spread->groups);
}

double excess_evidence(double hits, double expected)
{
    static const double tilts[] = {0.125, 0.25, 0.5, 1, 2, 4, 7, 10, 13, 16, 19, 22, 25, 28, 31, 34};
    double fortunes[COUNT_OF(tilts)];
    for (size_t k = 0; k < COUNT_OF(tilts); k++)
        fortunes[k] = tilts[k] * hits - expm1(tilts[k]) * expected;
    return evidence_average(fortunes, COUNT_OF(tilts));
}
