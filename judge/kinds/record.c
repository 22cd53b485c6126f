/* The `record` kind: the program plays alone, and its log is validated. */
#include <math.h>

#include "judge/kinds/log_check.h"
#include "judge/kinds/record/evidence.h"
#include "judge/kinds/record/startup.h"
#include "judge/kinds/record/stored_games.h"
#include "judge/support/clutter.h"
#include "validator/support/format.h"
#include "validator/validate/validate.h"

enum {
    NAMED_FILES = 3,
    LISTED_FILES = 256, /* in the findings: a result must stay under RESULT_FILE_LIMIT */
};

static void explain_missing_log(const struct limits *limits, const struct record_run *run,
                                struct result *result)
{
    if (run->compressed)
        result_set_verdict(result, VERDICT_WA,
                           "The program compressed its log. Save the games as plain text.");
    else if (run->log_errno == ENOENT)
        result_set_verdict(result, VERDICT_WA,
                           "The program ended without writing a log. It must save its games in the file that "
                           "--save=FILE names, here " RECORD_LOG_NAME ".");
    else if (run->log_errno == EINVAL)
        result_set_verdict(result, VERDICT_WA,
                           "The log, " RECORD_LOG_NAME ", must be a regular file, not a link, a "
                           "pipe or a folder.");
    else
        result_set_verdict(result, VERDICT_OLE,
                           "The log is over the limit of %s MB. Write only the games in it.",
                           format_number(limits->output_mb).text);
}

/* The mean length of the games that a stopped program had saved, or 0 if it saved none. */
static double moves_per_saved_game(const struct grading *grading, FILE *games)
{
    const struct validate_options options = {
        .rules = grading->problem->rules, .no_audit = true, .threads = 1};
    AUTO(validation_free) struct validation validation = {0};
    struct error error;
    if (!games || !validate_log(fileno(games), &options, &validation, &error) || !validation.summary.games)
        return 0;
    const struct summary *saved = &validation.summary;
    return saved->games >= (uint64_t)grading_games(grading)
               ? 0
               : (double)(saved->slides + saved->placements) / (double)saved->games;
}

static void advise_speed(const struct grading *grading, const struct limits *limits, struct result *result)
{
    const double games_per_second = grading_games(grading) / limits->cpu_seconds;
    const double moves = moves_per_saved_game(grading, result->games);
    if (moves) {
        strbuf_printf(&result->message,
                      " The games that it saved average %s moves, so about %s moves a second would have been "
                      "enough.",
                      format_number(round(moves)).text, format_number(ceil(moves * games_per_second)).text);
        return;
    }
    strbuf_printf(&result->message, " To finish, it must play %s games a CPU second",
                  format_number(games_per_second).text);
    if (limits->moves_per_second)
        strbuf_printf(&result->message,
                      "; the speed limit of %s moves a second is enough for games of up to %s moves",
                      format_number(limits->moves_per_second).text,
                      format_number(floor(limits->moves_per_second / games_per_second)).text);
    strbuf_add_char(&result->message, '.');
}

/* Gives the run's log to the result. True if it is accepted. */
static bool judge_run(const struct grading *grading, const struct program *program, struct record_run *run,
                      struct summary *summary, struct result *result)
{
    struct error error;
    result->games = TAKE(run->log);
    timing_note_limit(&result->timing, run->report.cpu_seconds, program->limits->cpu_seconds);
    if (!result_take_report(result, &run->report)) {
        if (run->report.verdict == BOX_TLE && run->report.limit == BOX_LIMIT_CPU)
            advise_speed(grading, program->limits, result);
    } else if (!result->games) {
        explain_missing_log(program->limits, run, result);
    } else if (!log_check(grading, "games.txt", fmax(run->report.cpu_seconds, 1e-6), result, summary,
                          &error)) {
        result_set_verdict(result, VERDICT_WA, "The file that the program saved cannot be judged: %s.",
                           error.message);
    }
    return result->verdict == VERDICT_AC;
}

/* The build's copies, such as those in __pycache__, are named only if there is nothing else. */
static void write_names(struct strbuf *out, const struct string_list *paths)
{
    AUTO_STRING_LIST struct string_list own = {0};
    for (const char *const *path = string_list_items(paths); *path; path++)
        if (!is_clutter(*path))
            string_list_add(&own, *path);
    string_list_write_series(out, own.count ? &own : paths, NAMED_FILES);
}

/*
 * Games that stand in a file need not come from it: a program with a fixed seed writes the same games as its
 * old output, which may be in a notebook or a tar. So the program is run again without those files.
 */
static bool run_without_verbatim(const struct grading *grading, const struct program *program,
                                 struct record_request request, struct record_run *run,
                                 struct string_list *left_out, struct result *result)
{
    AUTO_STRING_LIST struct string_list paths = {0};
    AUTO_STRBUF struct strbuf names = {0};
    if (!record_run_played(run))
        return true;
    if (!stored_games_find_verbatim(grading, program, run, &paths, result))
        return false;
    if (!paths.count)
        return true;
    const size_t games = run->games.count;
    result_take_tier(result, &run->report);
    if (!stored_games_move(program, &paths, false, result))
        return false;
    string_list_add_all(left_out, &paths);
    if (!record_run(grading, program, request, run, result))
        return false;
    write_names(&names, &paths);
    return (record_run_played(run) && run->games.count == games) || run->report.limit != BOX_LIMIT_NONE ||
           result_fail(result, VERDICT_WA,
                       "The games were copied, not played: they are written out in %s. The program must play "
                       "new games when the judge runs it.",
                       strbuf_text(&names));
}

static void run_with_evidence(const struct grading *grading, const struct program *program,
                              struct string_list *left_out, struct result *result)
{
    AUTO(trials_free) struct trials trials = {0};
    AUTO_RECORD_RUN struct record_run graded = {0};
    struct summary summary;
    if (!evidence_prepare(grading, program, &trials, result))
        return;
    const struct record_request request = {.games = grading_games(grading), .seed = trials.seed};
    grading_progress(grading, "Running", 0.3);
    if (!record_run(grading, program, request, &graded, result) ||
        !run_without_verbatim(grading, program, request, &graded, left_out, result) ||
        !judge_run(grading, program, &graded, &summary, result) ||
        !evidence_judge(grading, program, &trials, &graded, result))
        return;
    startup_discount(grading, program, trials.seed, &trials.same_seed, &graded, result);
    result_set_summary(result, grading->problem->rules, &summary);
}

/* The program's folder is as before when this returns, so it can be called again. */
static void run_without_logs(const struct grading *grading, const struct program *program,
                             struct result *result)
{
    AUTO_STRING_LIST struct string_list left_out = {0};
    AUTO_STRBUF struct strbuf names = {0};
    if (!stored_games_find_logs(grading, program, &left_out, result) ||
        !stored_games_move(program, &left_out, false, result))
        return;
    write_names(&names, &left_out);
    run_with_evidence(grading, program, &left_out, result);
    struct string_list listed = left_out;
    listed.count = listed.count < LISTED_FILES ? listed.count : LISTED_FILES;
    if (listed.count)
        string_list_add_json(result_findings(result), "left_out", &listed);
    /* Without a log, the missing files may be the cause. */
    if (names.length && result->verdict != VERDICT_AC && !result->evidence)
        string_list_printf(&result->warnings,
                           "The judge leaves out files that hold games, so the program could not read %s.",
                           strbuf_text(&names));
    stored_games_move(program, &left_out, true, result);
}

static void run_once(const struct grading *grading, const struct program *program, struct result *result)
{
    AUTO_RECORD_RUN struct record_run run = {0};
    grading_progress(grading, "Running", 0.3);
    if (record_run(grading, program, (struct record_request){.games = grading_games(grading)}, &run, result))
        judge_run(grading, program, &run, NULL, result);
}

static void run_record(const struct grading *grading, const struct program *program, struct result *result)
{
    /* The options with the seed are not shown, because a class shares its seed. */
    strbuf_printf(&result->command, " --total=%d --save=" RECORD_LOG_NAME, grading_games(grading));
    /* A student who tries the judge's command at home gets a log of this name, and may hand it in. */
    scratch_remove(path_join(program->folder, RECORD_LOG_NAME).text);
    if (grading->problem->evidence == EVIDENCE_POLICY_OFF)
        run_once(grading, program, result);
    else
        run_without_logs(grading, program, result);
}

const struct kind kind_record = {
    .name = "record",
    .title = "Record your own games",
    .unit = "games",
    .keys = KIND_KEYS("audit", "check_rewards", "evidence", "starter_environment"),
    .limit_keys = KIND_KEYS("moves_per_second"),
    .metrics = METRICS_OF_GAMES,
    .run = run_record,
    .slides = true,
    .seeded = true,
    .score = {METRIC_MEAN_SCORE, "Mean score"},
    .speed = {METRIC_MOVES_PER_SECOND, "Moves a second"},
    .templates = "record",
};
