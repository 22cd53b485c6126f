#include "judge/author/margins.h"

#include <math.h>
#include <sys/stat.h>

#include "judge/author/sweep.h"
#include "validator/engine/random.h"
#include "validator/support/format.h"
#include "validator/support/vec.h"
#include "validator/validate/validate.h"

enum {
    RESAMPLES = 200,
    RESAMPLED_LIMIT = 100000, /* games or questions; with more, luck is not worked out */
    LUCK_POINTS = 3,          /* of 100: more than this either way gets a warning */
};

typedef VEC(struct game_outcome) outcome_list;

static void keep_outcome(void *outcomes, const struct game_outcome *game)
{
    vec_push((outcome_list *)outcomes, *game);
}

static bool read_outcomes(const struct problem *problem, FILE *games, outcome_list *outcomes)
{
    const struct validate_options options = {.rules = problem->rules,
                                             .partial = problem->kind->refereed,
                                             .no_audit = true,
                                             .no_reward_check = true,
                                             .threads = 1,
                                             .on_game = keep_outcome,
                                             .context = outcomes};
    AUTO(validation_free) struct validation validation = {0};
    struct error error;
    return games && lseek(fileno(games), 0, SEEK_SET) == 0 &&
           validate_log(fileno(games), &options, &validation, &error) && outcomes->count && !outcomes->failed;
}

static bool resample_games(const struct rules *rules, const outcome_list *outcomes, struct random *random,
                           struct metrics *metrics)
{
    AUTO(game_totals_free) struct game_totals totals = {0};
    for (size_t i = 0; i < outcomes->count; i++)
        game_totals_add(&totals, &outcomes->item[random_below(random, outcomes->count)]);
    if (!totals.scores.failed)
        metrics_set_games(metrics, rules, &totals.summary, totals.scores.item);
    return !totals.scores.failed;
}

static void resample_percent(double *percent, int trials, struct random *random)
{
    int won = 0;
    for (int i = 0; i < trials; i++)
        won += 100 * random_fraction(random) < *percent;
    *percent = 100.0 * won / trials;
}

static int compare_doubles(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/*
 * By the bootstrap (Efron, 1979): the rubric is applied to runs that are drawn from this one's games, with
 * replacement. If the kind counts trials instead, each is won with the chance that this run measured.
 */
static double measure_luck(const struct problem *problem, const struct result *result)
{
    const int per_trial = problem->kind->luck.units_per_trial;
    AUTO_VEC outcome_list outcomes = {0};
    if (problem->games < 2 || problem->games > RESAMPLED_LIMIT ||
        (!per_trial && !read_outcomes(problem, result->games, &outcomes)))
        return NAN;
    struct random random = random_stream(1, RANDOM_OTHER, 0);
    double distances[RESAMPLES];
    for (int i = 0; i < RESAMPLES; i++) {
        struct metrics metrics = result->metrics;
        if (per_trial)
            resample_percent(&metrics.value[problem->kind->luck.percent],
                             (problem->games + per_trial - 1) / per_trial, &random);
        else if (!resample_games(problem->rules, &outcomes, &random, &metrics))
            return NAN;
        distances[i] = fabs(rubric_grade(&problem->rubric, &metrics) - result->marks.grade);
        if (isnan(distances[i]))
            return NAN;
    }
    qsort(distances, RESAMPLES, sizeof *distances, compare_doubles);
    return distances[RESAMPLES * 95 / 100 - 1];
}

static void warn_of_luck(const struct problem *problem, const struct attempt *attempt,
                         struct string_list *warnings)
{
    const char *unit = problem->kind->unit;
    const double tolerated = LUCK_POINTS * attempt->result.marks.full / 100;
    if (problem->games < 2)
        string_list_printf(warnings, "The grade of %s depends on a single random sample. Raise \"%s\".",
                           attempt->name, unit);
    else if (tolerated > 0 && attempt->luck > tolerated)
        string_list_printf(
            warnings,
            "Luck alone moves the grade of %s by up to %.1f points. About %s %s would reduce that to %g.",
            attempt->name, attempt->luck,
            format_number(100 * ceil(problem->games * pow(attempt->luck / tolerated, 2) / 100)).text, unit,
            tolerated);
}

static void warn_of_limits(const struct problem *problem, const struct attempt *attempt,
                           struct string_list *warnings)
{
    const struct result *result = &attempt->result;
    const bool python = strcmp(strbuf_text(&result->language_class), language_class_names[CLASS_PYTHON]) == 0;
    const struct limits *limits = &problem->limits[python ? CLASS_PYTHON : CLASS_NATIVE];
    struct stat log = {0};
    if (kind_writes_log(problem->kind) && result->games)
        fstat(fileno(result->games), &log);
    /* In matches, the limit of CPU time is for each game. */
    const int shares = problem->kind->has_tournaments ? problem->games : 1;
    const struct {
        const char *key;
        double used, limit;
    } uses[] = {
        {"cpu_seconds", result->metrics.value[METRIC_CPU_SECONDS] / shares, limits->cpu_seconds},
        {"memory_mb", result->metrics.value[METRIC_PEAK_MEMORY_MB], limits->memory_mb},
        {"startup_seconds", cJSON_GetNumberValue(json_get(result->findings, "startup_seconds")),
         problem->kind->refereed ? limits->startup_seconds : INFINITY},
        {"move_seconds", cJSON_GetNumberValue(json_get(result->findings, "longest_move_seconds")),
         limits->move_seconds ?: INFINITY},
        {"game_seconds", cJSON_GetNumberValue(json_get(result->findings, "longest_game_seconds")),
         limits->game_seconds ?: INFINITY},
        {"output_mb", (double)log.st_size / BOX_MB, limits->output_mb},
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        if (2 * uses[i].used > uses[i].limit)
            string_list_printf(warnings, "%s is within a factor of two of \"%s\": it used %s of %s.",
                               attempt->name, uses[i].key, format_number(uses[i].used).text,
                               format_number(uses[i].limit).text);
}

/* Limits that are written in the rubric, such as the speed limit, show as a change of grade. */
static void warn_of_rubric_limits(const struct problem *problem, const struct attempt *attempt,
                                  struct string_list *warnings)
{
    static const enum metric machine_dependent[] = {METRIC_MOVES_PER_SECOND, METRIC_CPU_SECONDS,
                                                    METRIC_PEAK_MEMORY_MB, METRIC_TREE_SECONDS,
                                                    METRIC_MS_PER_QUESTION};
    const struct result *result = &attempt->result;
    for (size_t i = 0; i < COUNT_OF(machine_dependent); i++) {
        for (int doubled = 0; doubled <= 1; doubled++) {
            struct metrics metrics = result->metrics;
            metrics.value[machine_dependent[i]] *= doubled ? 2 : 0.5;
            const double grade = rubric_grade(&problem->rubric, &metrics);
            if (fabs(grade - result->marks.grade) > LUCK_POINTS * result->marks.full / 100)
                string_list_printf(
                    warnings,
                    "%s is within a factor of two of a limit on %s: it has %s, and %s that would earn "
                    "%g in place of %g.",
                    attempt->name, metric_names[machine_dependent[i]],
                    format_number(result->metrics.value[machine_dependent[i]]).text,
                    doubled ? "twice" : "half", grade, result->marks.grade);
        }
    }
}

void margins_check(const struct problem *problem, struct attempt *attempt, struct string_list *warnings)
{
    attempt->luck = measure_luck(problem, &attempt->result);
    warn_of_limits(problem, attempt, warnings);
    warn_of_rubric_limits(problem, attempt, warnings);
    warn_of_luck(problem, attempt, warnings);
}
