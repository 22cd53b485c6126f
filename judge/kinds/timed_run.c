#include "judge/kinds/timed_run.h"

#include "judge/result/result_timing.h"

static struct measured_run measure(const struct grading *grading, const struct result *result)
{
    const struct metrics *metrics = &result->metrics;
    struct measured_run run = timing_measure(&result->timing);
    run.failed = result->verdict != VERDICT_AC;
    run.shortfall = result_shortfall(result, &grading->problem->rubric);
    if (metrics_have(metrics, METRIC_MOVES_PER_SECOND))
        run.cost = 1 / metrics->value[METRIC_MOVES_PER_SECOND];
    return run;
}

/* `built` is the result as it was before the first run, and `first` has the build's output. */
static void run_again(const struct grading *grading, const struct program *program, double stretch,
                      const cJSON *built, const struct result *first, struct result *result)
{
    struct error error;
    if (!built || !result_from_json(built, result, &error)) {
        (void)result_no_memory(result);
        return;
    }
    strbuf_add_text(&result->build_output, strbuf_text(&first->build_output));
    struct limits limits = *program->limits;
    timing_stretch_limits(&limits, stretch);
    struct program stretched = *program;
    stretched.limits = &limits;
    grading->problem->kind->run(grading, &stretched, result);
}

static bool judge_failed(const struct result *result)
{
    return result->verdict == VERDICT_JE && !result->timing.starved;
}

void timed_run(const struct grading *grading, const struct program *program, struct result *result)
{
    AUTO_JSON cJSON *built = result_to_json(result);
    struct run_series series = RUN_SERIES_INIT;
    grading->problem->kind->run(grading, program, result);
    run_series_add(&series, measure(grading, result));
    while (!judge_failed(result) && run_series_again(&series)) {
        AUTO_RESULT struct result next = {0};
        run_again(grading, program, series.stretch, built, result, &next);
        if (run_series_add(&series, measure(grading, &next)) || judge_failed(&next)) {
            const struct result worse = *result;
            *result = next;
            next = worse;
        }
    }
    result->runs = series.runs;
    result->disturbed_runs = series.disturbed_runs;
    result->timing.limit_used = series.limit_used;
    if (series.state == SERIES_TOO_BUSY && !judge_failed(result))
        result_set_verdict(result, VERDICT_JE, TIMING_TOO_BUSY);
}
