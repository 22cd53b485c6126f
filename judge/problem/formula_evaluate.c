#include "judge/problem/formula_steps.h"

#include <math.h>

/*
 * Whether two values differ by no more than binary fractions can account for: 0.57 * 100 is 57. Percentages
 * are often subtracted from 100, so small values are allowed the error of that size.
 */
static bool same(double a, double b)
{
    return a == b || (isfinite(a - b) && fabs(a - b) <= 1e-13 * fmax(fmax(fabs(a), fabs(b)), 100));
}

/* The multiple of `unit` that the value is the same as, if there is one. */
static double snap(double value, double unit)
{
    const double nearest = round(value / unit) * unit;
    return same(value, nearest) ? nearest : value;
}

double formula_round(double value, double digits)
{
    const double scale = pow(10, round(digits));
    return isfinite(value * scale) ? round(snap(value * scale, 0.5)) / scale : value;
}

static double extreme(double (*pick)(double, double), const double *values, int count)
{
    double result = values[0];
    for (int i = 1; i < count; i++)
        result = pick(result, values[i]);
    return result;
}

bool formula_is_true(double value)
{
    return !same(value, 0);
}

/* `x` has the operands, none of them NaN unless it is guarded. */
static double apply(const struct step *step, const double *x, const struct metrics *metrics, enum game game)
{
    switch (step->operation) {
    case OP_NUMBER:
        return step->constant;
    case OP_METRIC:
        return metrics->value[(int)step->constant];
    case OP_NAMED:
        return named_metrics_get(&metrics->named, step->name);
    case OP_TABLE:
        return metrics_look_up(metrics, game, step->table, step->constant);
    case OP_NEGATE:
        return -x[0];
    case OP_NOT:
        return !formula_is_true(x[0]);
    case OP_CEIL:
        return ceil(snap(x[0], 1));
    case OP_FLOOR:
        return floor(snap(x[0], 1));
    case OP_LOG2:
        return log2(x[0]);
    case OP_EXP:
        return exp(x[0]);
    case OP_ROUND:
        return formula_round(x[0], step->operands > 1 ? x[1] : 0);
    case OP_ADD:
        return x[0] + x[1];
    case OP_SUBTRACT:
        return x[0] - x[1];
    case OP_MULTIPLY:
        return x[0] * x[1];
    case OP_DIVIDE:
        return x[0] / x[1];
    case OP_POWER:
        return pow(x[0], x[1]);
    case OP_LESS:
        return x[0] < x[1] && !same(x[0], x[1]);
    case OP_AT_MOST:
        return x[0] < x[1] || same(x[0], x[1]);
    case OP_GREATER:
        return x[0] > x[1] && !same(x[0], x[1]);
    case OP_AT_LEAST:
        return x[0] > x[1] || same(x[0], x[1]);
    case OP_EQUAL:
        return same(x[0], x[1]);
    case OP_UNEQUAL:
        return !same(x[0], x[1]);
    case OP_AND:
        return formula_is_true(x[0]) && formula_is_true(x[1]);
    case OP_OR:
        return formula_is_true(x[0]) || formula_is_true(x[1]);
    case OP_MIN:
        return extreme(fmin, x, step->operands);
    case OP_MAX:
        return extreme(fmax, x, step->operands);
    case OP_CLAMP:
        return fmin(fmax(x[0], x[1]), x[2]);
    case OP_IF:
        return formula_is_true(x[0]) ? x[1] : x[2];
    }
    return NAN;
}

/* `if`, `and` and `or` guard their later operands: `games > 0 and 1 / games < 1`. */
static bool spoiled(const struct step *step, const double *x)
{
    const bool guarded = step->operation == OP_IF || (step->operation == OP_AND && !formula_is_true(x[0])) ||
                         (step->operation == OP_OR && formula_is_true(x[0]));
    for (int i = 0; i < (guarded ? 1 : step->operands); i++)
        if (isnan(x[i]))
            return true;
    return false;
}

bool formula_names(const struct formula *formula, const char *name)
{
    for (const struct step *step = formula->steps; step < formula->steps + formula->count; step++)
        if (step->operation == OP_NAMED && strcmp(step->name, name) == 0)
            return true;
    return false;
}

const char *formula_lacks(const struct formula *formula, const struct metrics *metrics)
{
    const unsigned lacking = formula->uses & ~METRICS_NAMED & ~metrics->measured;
    if (lacking)
        return metric_names[__builtin_ctz(lacking)];
    for (const struct step *step = formula->steps; step < formula->steps + formula->count; step++)
        if (step->operation == OP_NAMED && isnan(named_metrics_get(&metrics->named, step->name)))
            return step->name;
    return NULL;
}

double formula_evaluate(const struct formula *formula, const struct metrics *metrics)
{
    double stack[FORMULA_LENGTH_LIMIT + 1] = {0};
    int height = 0;
    for (const struct step *step = formula->steps; step < formula->steps + formula->count; step++) {
        height -= step->operands;
        stack[height] =
            spoiled(step, stack + height) ? NAN : apply(step, stack + height, metrics, formula->game);
        height++;
    }
    return stack[0];
}
