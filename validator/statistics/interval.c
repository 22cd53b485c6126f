#include "validator/statistics/interval.h"

#include <math.h>

#define Z 1.959964 /* the normal distribution's 97.5th percentile */

void moments_add(struct moments *moments, double value)
{
    const double step = value - moments->mean;
    moments->mean += step / (double)++moments->count;
    moments->squared_deviations += step * (value - moments->mean);
}

/* The same percentile of t. Past the table, Fisher's expansion in 1/n is good to 0.1%. */
static double student_t(uint64_t freedom)
{
    static const double table[] = {NAN, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365};
    if (freedom < COUNT_OF(table))
        return table[freedom];
    const double n = (double)freedom;
    return Z + (pow(Z, 3) + Z) / (4 * n) + (5 * pow(Z, 5) + 16 * pow(Z, 3) + 3 * Z) / (96 * n * n) +
           (3 * pow(Z, 7) + 19 * pow(Z, 5) + 17 * pow(Z, 3) - 15 * Z) / (384 * n * n * n);
}

struct interval interval_of_mean(const struct moments *moments)
{
    const double n = (double)moments->count;
    const double margin =
        n < 2 ? NAN : student_t(moments->count - 1) * sqrt(moments->squared_deviations / (n - 1) / n);
    return (struct interval){moments->mean - margin, moments->mean + margin};
}

struct interval interval_of_score(const struct moments *scores)
{
    struct interval interval = interval_of_mean(scores);
    interval.low = interval.low < 0 ? 0 : interval.low;
    return interval;
}

struct interval interval_of_percent(double percent, uint64_t count)
{
    const double n = (double)count, share = percent / 100;
    const double center = share + Z * Z / (2 * n), scale = 100 / (1 + Z * Z / n);
    const double margin = Z * sqrt(share * (1 - share) / n + Z * Z / (4 * n * n));
    return (struct interval){share > 0 ? (center - margin) * scale : 0,
                             share < 1 ? (center + margin) * scale : 100};
}

void interval_add_json(cJSON *object, const char *key, struct interval interval)
{
    cJSON *member = cJSON_AddObjectToObject(object, key);
    json_add_rounded(member, "low", interval.low, 2);
    json_add_rounded(member, "high", interval.high, 2);
}
