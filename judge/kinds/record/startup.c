#include "judge/kinds/record/startup.h"

#include <math.h>

#include "validator/validate/validate.h"

/* Shares of a run's CPU time that may be start-up: */
static const double TRUSTED_SHARE = 0.1; /* on the word of the short run alone */
static const double SHOWN_SHARE = 0.9;   /* where the grade does not depend on it; more is mostly noise */
static const double MOST_SHARE = 0.99;
/* The long run's mean score must be this share of the graded run's, so that a quick, weak player cannot stand
 * in. */
static const double LEAST_SCORE_SHARE = 0.7;

static double speed_without(const struct record_run *run, double startup, double most_share)
{
    return record_run_speed(run, fmin(startup, most_share * run->report.cpu_seconds));
}

/* Where the line through the two runs' moves and times has no moves. */
static double estimate_startup(const struct record_run *brief, const struct record_run *graded)
{
    if (!record_run_played(brief) || 2 * brief->moves > graded->moves)
        return 0;
    const double per_move =
        (graded->report.cpu_seconds - brief->report.cpu_seconds) / (double)(graded->moves - brief->moves);
    return fmin(fmax(0, brief->report.cpu_seconds - per_move * (double)brief->moves),
                graded->report.cpu_seconds);
}

/* Whether it makes a difference to the grade, or to being under the speed limit. */
static bool speed_matters(const struct grading *grading, const struct result *result, double low, double high)
{
    const double limit = result->metrics.value[METRIC_SPEED_LIMIT], speeds[] = {low, high};
    struct marks marks[2];
    for (int i = 0; i < 2; i++) {
        struct metrics metrics = result->metrics;
        struct error reported_later;
        metrics_set(&metrics, METRIC_MOVES_PER_SECOND, speeds[i]);
        calibration_scale_metrics(result->calibration, &metrics);
        if (!rubric_apply(&grading->problem->rubric, &metrics, &marks[i], &reported_later))
            return false;
    }
    return marks[0].grade != marks[1].grade || (low < limit && limit <= high);
}

/* Raises *speed to what a long run shows. `aim` is the speed to be shown. False after JE. */
static bool confirm(const struct grading *grading, const struct program *program, struct record_seed seed,
                    const struct record_run *graded, double startup, double aim, double *speed,
                    struct result *result)
{
    const double seconds = fmin(startup / TRUSTED_SHARE, program->limits->cpu_seconds);
    const double moves_per_game = (double)graded->moves / (double)graded->games.count;
    const double games = fmin(ceil(aim * (seconds - startup) / moves_per_game), PROBLEM_GAME_LIMIT);
    if (games <= graded->asked)
        return true;
    AUTO_RECORD_RUN struct record_run run = {0};
    grading_progress(grading, "Measuring the speed", 0.97);
    if (!record_run(grading, program, (struct record_request){(int)games, seed, 2 * seconds + 1}, &run,
                    result))
        return false;
    timing_add_report(&result->timing, &run.report);
    if (!record_run_played(&run))
        return true;
    const struct validate_options options = {.rules = grading->problem->rules,
                                             .no_audit = true,
                                             .no_reward_check = true,
                                             .threads = grading->threads};
    AUTO(validation_free) struct validation validation = {0};
    struct error error;
    if (!validate_log(fileno(run.log), &options, &validation, &error))
        return validation.failure != VALIDATE_SYSTEM ||
               result_fail(result, VERDICT_JE, "The judge could not check the log: %s.", error.message);
    bool failed = false;
    /* A game that is illegal, or is written twice, took no work. */
    const uint64_t legal = validation.summary.slides + validation.summary.placements,
                   different = record_different_games(&run, NULL, 0, &failed).moves;
    run.moves = legal < different ? legal : different;
    if (summary_mean_score(&validation.summary) >=
        LEAST_SCORE_SHARE * result->metrics.value[METRIC_MEAN_SCORE])
        *speed = fmax(*speed, speed_without(&run, startup, TRUSTED_SHARE));
    return !failed || result_no_memory(result);
}

void startup_discount(const struct grading *grading, const struct program *program, struct record_seed seed,
                      const struct record_run *brief, const struct record_run *graded, struct result *result)
{
    const double startup = estimate_startup(brief, graded), limit = program->limits->moves_per_second;
    const double claimed = speed_without(graded, startup, MOST_SHARE);
    double speed = speed_without(graded, startup, TRUSTED_SHARE);
    if (speed_matters(grading, result, speed, claimed)) {
        /* Most rubrics ask only for the limit, which takes fewer games to show. The margin is for noise. */
        const bool limit_is_enough = limit && !speed_matters(grading, result, fmin(limit, claimed), claimed);
        const double aim = limit_is_enough ? fmin(claimed, 1.2 * limit) : claimed;
        if (!confirm(grading, program, seed, graded, startup, aim, &speed, result))
            return;
    } else {
        speed = speed_without(graded, startup, SHOWN_SHARE);
    }
    json_add_rounded(result_findings(result), "startup_seconds", startup, 3);
    metrics_set(&result->metrics, METRIC_MOVES_PER_SECOND, speed);
}
