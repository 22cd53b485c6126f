/* The `record` kind: the program plays alone, and its log is validated. */
#include "judge/build/program.h"

#include <math.h>

#include "judge/kinds/log_check.h"
#include "validator/support/format.h"
#include "validator/support/path.h"
#include "validator/validate/validate.h"

/* Not the course's "stats.txt": students often hand in an old one, which must not be taken for a new one. */
#define LOG_NAME "tilejudge-games.txt"

/* False, with errno as box_take_file leaves it, if there is no log to take. */
static bool take_log(struct box *box, const struct limits *limits, struct result *result,
                     struct box_error *error)
{
    const int fd = box_take_file(box, LOG_NAME, (uint64_t)(limits->output_mb * BOX_MB), error);
    if (fd < 0)
        return false;
    result->games = fdopen(fd, "r");
    if (!result->games) {
        snprintf(error->message, sizeof error->message, "out of memory");
        cleanup_close(&fd);
    }
    return result->games;
}

static void explain_missing_log(const struct limits *limits, const struct box_error *error,
                                struct result *result)
{
    if (errno == ENOENT)
        result_set_verdict(result, VERDICT_WA,
                           "The program ended without writing a log. It must save its games in the file that "
                           "--save=FILE names, here " LOG_NAME ".");
    else if (errno == EINVAL)
        result_set_verdict(result, VERDICT_WA,
                           "The log, " LOG_NAME ", must be a regular file, not a link, a "
                           "pipe or a folder.");
    else if (errno == EFBIG)
        result_set_verdict(result, VERDICT_OLE,
                           "The log is over the limit of %s MB. Write only the games in it.",
                           format_number(limits->output_mb).text);
    else
        result_set_verdict(result, VERDICT_JE, "The judge could not read the log: %s", error->message);
}

/*
 * The validator reads gzip, but a few megabytes of it can hold more games than any limit allows. So such a
 * log is not kept either, for a page to read. True if it was one.
 */
static bool drop_if_compressed(struct result *result)
{
    char start[2];
    if (pread(fileno(result->games), start, sizeof start, 0) != sizeof start ||
        memcmp(start, "\x1F\x8B", 2) != 0)
        return false;
    fclose(TAKE(result->games));
    return true;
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

/* A student who tries the judge's command at home gets a log of this name, and may hand it in. */
static void remove_old_log(const struct program *program)
{
    scratch_remove(path_join(program->folder, LOG_NAME).text);
}

static void run_record(const struct grading *grading, const struct program *program, struct result *result)
{
    char total[32];
    snprintf(total, sizeof total, "--total=%d", grading_games(grading));
    const struct launch launch = {.arguments = (const char *const[]){total, "--save=" LOG_NAME, NULL}};
    strbuf_printf(&result->command, " %s %s", launch.arguments[0], launch.arguments[1]);

    remove_old_log(program);
    grading_progress(grading, "Running", 0.3);
    struct box_report report;
    struct box_error box_error;
    AUTO(box_close) struct box *box = program_run(program, &launch, NULL, &report);
    if (!result_take_report(result, &report)) {
        if (box && take_log(box, program->limits, result, &box_error))
            drop_if_compressed(result);
        if (report.verdict == BOX_TLE && report.limit == BOX_LIMIT_CPU)
            advise_speed(grading, program->limits, result);
        return;
    }
    struct error error;
    if (!take_log(box, program->limits, result, &box_error))
        explain_missing_log(program->limits, &box_error, result);
    else if (drop_if_compressed(result))
        result_set_verdict(result, VERDICT_WA,
                           "The program compressed its log. Save the games as plain text.");
    else if (!log_check(grading, "games.txt", fmax(report.cpu_seconds, 1e-6), result, &error))
        result_set_verdict(result, VERDICT_WA, "The file that the program saved cannot be judged: %s.",
                           error.message);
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
    .score = {METRIC_MEAN_SCORE, "Mean score"},
    .speed = {METRIC_MOVES_PER_SECOND, "Moves a second"},
    .templates = "record",
};
