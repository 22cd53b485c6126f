#include "judge/author/sweep.h"

#include <math.h>

#include "judge/problem/formula_steps.h"
#include "validator/support/format.h"

enum {
    CANDIDATE_LIMIT = 64,
};

/* One metric, with its argument if it takes one, or a named metric. */
struct axis {
    enum metric metric;
    double argument;
    const struct metric_declaration *named;
};

/* The smallest argument above `after` that the rubric gives the metric, or INFINITY. */
static double next_argument(const struct rubric *rubric, enum metric metric, double after)
{
    const struct formula *formulas[RUBRIC_FORMULA_LIMIT];
    double next = INFINITY;
    for (size_t i = rubric_formulas(rubric, formulas); i--;)
        for (const struct step *step = formulas[i]->steps; step < formulas[i]->steps + formulas[i]->count;
             step++)
            if (step->operation == OP_TABLE && step->table == metric && step->constant > after)
                next = fmin(next, step->constant);
    return next;
}

static bool uses_named(const struct rubric *rubric, const char *name)
{
    const struct formula *formulas[RUBRIC_FORMULA_LIMIT];
    for (size_t i = rubric_formulas(rubric, formulas); i--;)
        if (formula_names(formulas[i], name))
            return true;
    return false;
}

double rubric_grade(const struct rubric *rubric, const struct metrics *metrics)
{
    struct marks marks;
    struct error error;
    return rubric_apply(rubric, metrics, &marks, &error) ? marks.grade : NAN;
}

/* An average run that is on time and within the limits. */
static struct metrics typical_metrics(const struct problem *problem)
{
    const struct limits *limits = &problem->limits[CLASS_NATIVE];
    const int tile = problem->rules->spec.winning_tile ?: 6;
    const struct metric_declarations *declared = &problem->scope.named;
    struct named_metrics named = {0};
    for (int i = 0; i < declared->count; i++)
        named_metrics_set(&named, declared->item[i].name,
                          (declared->item[i].min + declared->item[i].max) / 2);
    return (struct metrics){.measured = ~0U,
                            .named = named,
                            .value = {[METRIC_GAMES] = problem->games,
                                      [METRIC_MEAN_SCORE] = 1000,
                                      [METRIC_MEDIAN_SCORE] = 1000,
                                      [METRIC_MIN_SCORE] = 100,
                                      [METRIC_MAX_SCORE] = 3000,
                                      [METRIC_MAX_TILE] = (double)rules_face(problem->rules, tile),
                                      [METRIC_MAX_TILE_INDEX] = tile,
                                      [METRIC_WIN_RATE] = 50,
                                      [METRIC_MOVES_PER_SECOND] = 10 * (limits->moves_per_second ?: 1e5),
                                      [METRIC_SPEED_LIMIT] = limits->moves_per_second,
                                      [METRIC_CPU_SECONDS] = limits->cpu_seconds / 10,
                                      [METRIC_PEAK_MEMORY_MB] = limits->memory_mb / 10,
                                      [METRIC_SOLVED_PERCENT] = 50,
                                      [METRIC_TREE_SECONDS] = 1,
                                      [METRIC_MS_PER_QUESTION] = 0.01,
                                      [METRIC_RANK] = 5,
                                      [METRIC_ENTRANTS] = 10,
                                      [METRIC_POINTS_PERCENT] = 50}};
}

static int add_series(double *values, int count, double first, double last, double step)
{
    for (int i = 0; first + i * step <= last; i++)
        values[count++] = first + i * step;
    return count;
}

/* 0, and then six round numbers for each power of ten from 10^`power`, up to `last`. */
static int add_scale(double *values, int power, double last)
{
    int count = 0;
    values[count++] = 0;
    for (int i = 0; count < CANDIDATE_LIMIT; i++) {
        const int exponent = power + i / 6;
        const double value = (double[]){1, 1.5, 2, 3, 5, 7}[i % 6] * pow(10, exponent);
        if (value > last)
            break;
        values[count++] = value;
    }
    return count;
}

static int add_range(double *values, const struct metric_declaration *metric)
{
    for (int i = 0; i <= 10; i++)
        values[i] = metric->min + (metric->max - metric->min) * i / 10;
    return 11;
}

static int list_candidates(const struct problem *problem, const struct metrics *basis, enum metric metric,
                           double *values)
{
    const struct limits *limits = &problem->limits[CLASS_NATIVE];
    const double speed_limit = basis->value[METRIC_SPEED_LIMIT];
    int count = 0;
    switch (metric) {
    case METRIC_MEAN_SCORE:
    case METRIC_MEDIAN_SCORE:
    case METRIC_MIN_SCORE:
    case METRIC_MAX_SCORE:
    case METRIC_MEAN_BEST_SCORE:
        return add_scale(values, 1, 1e6);
    case METRIC_MAX_TILE:
    case METRIC_MAX_TILE_INDEX:
    case METRIC_MEAN_BEST_TILE:
        for (int tile = 1; tile <= game_top_tile(problem->rules->spec.game); tile++)
            values[count++] = (double)rules_face(problem->rules, tile);
        return count;
    case METRIC_MEAN_BEST_TILE_INDEX:
        return add_series(values, 0, 1, game_top_tile(problem->rules->spec.game), 1);
    case METRIC_MOVES_PER_SECOND:
        for (int doublings = -3; speed_limit && doublings <= 3; doublings++)
            values[count++] = ldexp(speed_limit, doublings);
        return count ?: add_scale(values, 0, 1e8);
    case METRIC_CPU_SECONDS:
    case METRIC_TREE_SECONDS:
        return add_scale(values, -1, limits->cpu_seconds);
    case METRIC_MS_PER_QUESTION:
        return add_scale(values, -3, 1000);
    case METRIC_PEAK_MEMORY_MB:
        return add_scale(values, 0, limits->memory_mb);
    case METRIC_DAYS_LATE:
        return add_series(values, add_series(values, 0, 0, 6, 1), 7, 28, 7);
    case METRIC_RANK:
        return add_series(values, 0, 1, fmin(basis->value[METRIC_ENTRANTS], CANDIDATE_LIMIT), 1);
    case METRIC_WIN_RATE:
    case METRIC_SOLVED_PERCENT:
    case METRIC_POINTS_PERCENT:
    case METRIC_REACH:
    case METRIC_REACH_SCORE:
        return add_series(values, 0, 0, 100, 10);
    default:
        return 0;
    }
}

/* Of a hundred games, `percent` get the score and the others get none. */
static void set_scores(struct metrics *metrics, double score, double percent)
{
    uint64_t scores[100];
    for (int i = 0; i < 100; i++)
        scores[i] = 100 - i <= percent ? (uint64_t)fmin(ceil(score), 1e18) : 0;
    score_table_fill(&metrics->scores, scores, COUNT_OF(scores));
}

/* Every game ends on this tile. */
static void set_tiles(struct metrics *metrics, double face)
{
    metrics->reach_count = 1;
    metrics->reach[0].face = face;
    metrics->reach[0].percent = 100;
}

static double grade_at(const struct problem *problem, const struct metrics *basis, struct axis axis,
                       double value)
{
    const enum game game = problem->rules->spec.game;
    struct metrics metrics = *basis;
    if (axis.named) {
        named_metrics_set(&metrics.named, axis.named->name, value);
    } else if (axis.metric == METRIC_REACH) {
        metrics.reach_count = game_top_tile(game);
        for (int tile = 1; tile <= metrics.reach_count; tile++) {
            const double face = (double)game_face(game, tile);
            metrics.reach[tile - 1].face = face;
            metrics.reach[tile - 1].percent = face == axis.argument ? value : metrics_reach(basis, face);
        }
    } else if (axis.metric == METRIC_REACH_SCORE) {
        set_scores(&metrics, axis.argument, value);
    } else if (axis.metric == METRIC_MEAN_BEST_SCORE) {
        set_scores(&metrics, value, 100);
    } else if (axis.metric == METRIC_MEAN_BEST_TILE) {
        set_tiles(&metrics, value);
    } else if (axis.metric == METRIC_MEAN_BEST_TILE_INDEX) {
        set_tiles(&metrics, (double)game_face(game, (int)value));
    } else {
        metrics_set(&metrics, axis.metric, value);
    }
    if (axis.metric == METRIC_MAX_TILE)
        metrics_set(&metrics, METRIC_MAX_TILE_INDEX, game_tile_of_face(game, (uint64_t)value));
    return rubric_grade(&problem->rubric, &metrics);
}

/*
 * Of a run of nearly equal grades at either end, only the innermost is shown. What is left is thinned evenly.
 */
static void choose_points(struct sweep *sweep, const double *values, const double *grades, int count)
{
    const double slight = fabs(grades[count - 1] - grades[0]) / 200;
    int first = 0, last = count - 1;
    while (first < last && fabs(grades[first + 1] - grades[0]) <= slight)
        first++;
    while (first < last && fabs(grades[last - 1] - grades[count - 1]) <= slight)
        last--;
    sweep->count = first == last ? 1 + (count > 1) : (int)fmin(last - first + 1, SWEEP_POINTS);
    if (first == last) /* the grade never changes, which the two ends show */
        first = 0;
    for (int i = 0; i < sweep->count; i++) {
        const int at = first + (i ? i * (last - first) / (sweep->count - 1) : 0);
        sweep->value[i] = values[at];
        sweep->grade[i] = grades[at];
    }
}

static void add_sweep(const struct problem *problem, const struct metrics *basis, struct axis axis,
                      struct check_report *report)
{
    double values[CANDIDATE_LIMIT] = {0}, grades[CANDIDATE_LIMIT] = {0};
    const int count =
        axis.named ? add_range(values, axis.named) : list_candidates(problem, basis, axis.metric, values);
    if (count <= 0 || report->sweep_count == SWEEP_LIMIT)
        return;
    struct sweep *sweep = &report->sweep[report->sweep_count++];
    if (axis.metric >= METRIC_REACH)
        snprintf(sweep->name, sizeof sweep->name, "%s(%.15g)", metric_names[axis.metric], axis.argument);
    else
        snprintf(sweep->name, sizeof sweep->name, "%s",
                 axis.named ? axis.named->name : metric_names[axis.metric]);
    bool warned = false;
    for (int i = 0; i < count; i++) {
        grades[i] = grade_at(problem, basis, axis, values[i]);
        if (isnan(grades[i]) && !warned)
            string_list_printf(
                &report->warnings,
                "The rubric gives no grade where %s is %s, so such a run would get JE. Guard the "
                "formula with if().",
                sweep->name, format_number(values[i]).text);
        warned |= isnan(grades[i]);
    }
    choose_points(sweep, values, grades, count);
}

void sweep_rubric(const struct problem *problem, const struct metrics *basis, struct check_report *report)
{
    const struct metrics fixed = basis ? *basis : typical_metrics(problem);
    unsigned uses = rubric_uses(&problem->rubric);
    if (uses & METRIC_BIT(METRIC_MAX_TILE_INDEX))
        uses = (uses & ~METRIC_BIT(METRIC_MAX_TILE_INDEX)) | METRIC_BIT(METRIC_MAX_TILE);
    for (enum metric metric = METRIC_REACH; metric < METRICS; metric++) {
        struct axis axis = {metric, .argument = -1};
        while (isfinite(axis.argument = next_argument(&problem->rubric, metric, axis.argument)))
            add_sweep(problem, &fixed, axis, report);
    }
    const struct metric_declarations *declared = &problem->scope.named;
    for (int i = 0; i < declared->count; i++)
        if (uses_named(&problem->rubric, declared->item[i].name))
            add_sweep(problem, &fixed, (struct axis){.named = &declared->item[i]}, report);
    for (enum metric metric = 0; metric < METRIC_REACH; metric++)
        if (uses & METRIC_BIT(metric))
            add_sweep(problem, &fixed, (struct axis){.metric = metric}, report);
}
