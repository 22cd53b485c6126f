/* Any text is refused with a place, or is a formula that brackets do not change. */
#include <math.h>
#include <string.h>

#include "judge/problem/formula.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct metrics awkward_metrics(size_t turn)
{
    static const double values[] = {0, 1, 57, 0.1, 1e300, 2003.2, 1e-300};
    struct metrics metrics = {.reach = {{3, 100}, {384, 12.5}}, .reach_count = 2};
    for (int metric = 0; metric < METRICS; metric++)
        metrics_set(&metrics, metric, values[(turn + metric) % COUNT_OF(values)]);
    return metrics;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const enum game games[] = {GAME_2048, GAME_2584, GAME_THREES};
    const struct formula_scope scope = {.game = games[size % COUNT_OF(games)],
                                        .missing[METRIC_RANK] = "there is no tournament"};
    AUTO_FREE char *text = strndup((const char *)data, size);
    struct error error = {0};
    AUTO_FREE struct formula *formula = formula_parse(text, &scope, &error);
    if (!formula) {
        if (strncmp(error.message, "column ", 7) != 0 && strlen(text) <= FORMULA_LENGTH_LIMIT)
            abort();
        return 0;
    }
    const struct metrics metrics = awkward_metrics(size);
    const double value = formula_evaluate(formula, &metrics);

    char bracketed[FORMULA_LENGTH_LIMIT + 3];
    snprintf(bracketed, sizeof bracketed, "(%s)", text);
    AUTO_FREE struct formula *twin = formula_parse(bracketed, &scope, &error);
    if (!twin && !strstr(error.message, "nested more") && !strstr(error.message, "longer than"))
        abort();
    const double again = twin ? formula_evaluate(twin, &metrics) : value;
    if (again != value && !(isnan(again) && isnan(value)))
        abort();
    return 0;
}
