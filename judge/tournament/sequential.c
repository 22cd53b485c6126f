#include "judge/tournament/sequential.h"

#include <math.h>

#define MIXTURE 4.0 /* both parameters of the beta: most of its weight is on chances from 0.2 to 0.8 */

enum {
    BISECTIONS = 40
};

static double log_beta(double a, double b)
{
    int sign;
    return lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
}

static bool rules_out(const struct sequential *test, double chance)
{
    const double wins = (double)test->wins, losses = (double)test->losses;
    return log_beta(MIXTURE + wins, MIXTURE + losses) - log_beta(MIXTURE, MIXTURE) - wins * log(chance) -
               losses * log1p(-chance) >=
           -log(test->risk);
}

enum sequential_verdict sequential_judge(const struct sequential *test)
{
    /* Were they a margin apart, at least twice that share of the games would not be ties. */
    if (!test->wins && !test->losses)
        return pow(1 - 2 * test->margin, (double)test->ties) <= test->risk ? SEQUENTIAL_EVEN
                                                                           : SEQUENTIAL_UNDECIDED;
    if (rules_out(test, 0.5))
        return test->wins > test->losses ? SEQUENTIAL_FIRST : SEQUENTIAL_SECOND;
    return rules_out(test, 0.5 - test->margin) && rules_out(test, 0.5 + test->margin) ? SEQUENTIAL_EVEN
                                                                                      : SEQUENTIAL_UNDECIDED;
}

static double find_edge(const struct sequential *test, double inside, double outside)
{
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (inside + outside) / 2;
        *(rules_out(test, middle) ? &outside : &inside) = middle;
    }
    return outside;
}

struct interval sequential_interval(const struct sequential *test)
{
    const double share = (double)test->wins / fmax((double)(test->wins + test->losses), 1);
    return (struct interval){test->wins ? find_edge(test, share, 0) : 0,
                             test->losses ? find_edge(test, share, 1) : 1};
}
