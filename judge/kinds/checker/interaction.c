#include "judge/kinds/checker/interaction.h"

#include <inttypes.h>
#include <math.h>

#include "judge/kinds/checker/relay.h"
#include "validator/support/format.h"

/* Of CPU time after the checker's verdict, in which a crash or a flood still shows. */
#define LAST_SECONDS 1.0

static void explain_fault(const struct relay *relay, struct result *result)
{
    static const char advice[] = "Print only your answers, and write anything else to standard error.";
    switch (relay->fault) {
    case RELAY_IDLE:
        result_set_verdict(result, VERDICT_TLE,
                           "The program sat idle for %s s while the checker waited. End each answer with a "
                           "newline, and flush standard output: fflush(stdout), std::cout.flush() or "
                           "sys.stdout.flush(). Do not wait for the end of the input.",
                           format_number(relay->limits->idle_seconds).text);
        break;
    case RELAY_LONG_LINE:
        result_set_verdict(result, VERDICT_OLE, "The program printed a line of over %d MB. %s", RELAY_LINE_MB,
                           advice);
        break;
    case RELAY_UNREAD:
        result_set_verdict(result, VERDICT_OLE, "The program printed far more than the checker asked for. %s",
                           advice);
        break;
    case RELAY_TOO_MUCH:
        result_set_verdict(result, VERDICT_OLE, "The program printed more than %s MB. %s",
                           format_number(relay->limits->output_mb).text, advice);
        break;
    case RELAY_NO_FAULT:
        break;
    }
}

/* False, with the verdict, if the submission or the judge failed. */
static bool take_submission(const struct relay *relay, bool hidden, struct result *result)
{
    struct box_report report;
    box_wait(relay->submission, &report);
    if (hidden)
        report.error_tail[report.error_tail_length = 0] = '\0';
    const bool ended_well = result_take_report(result, &report);
    timing_note_limit(&result->timing, report.cpu_seconds, relay->limits->cpu_seconds);
    errno = relay->failure;
    if (relay->failure)
        return result_fail_errno(result, "The judge lost its pipes to the program");
    if (!relay->fault || report.verdict >= BOX_OLE)
        return ended_well;
    explain_fault(relay, result);
    if (ended_well)
        result_add_error_tail(result);
    return false;
}

/* Whether the submission would have been within its wall time, if the checker had always had a core. */
static bool waited_for_slow_checker(const struct relay *relay)
{
    struct box_report own, checker;
    box_wait(relay->submission, &own);
    box_wait(relay->checker, &checker);
    return own.limit == BOX_LIMIT_WALL &&
           own.wall_seconds - own.delay.seconds - checker.cpu_seconds - checker.delay.seconds <
               relay->limits->wall_seconds;
}

static struct box *start_checker(const struct grading *grading, const struct checker_program *checker,
                                 double submission_wall, struct result *result)
{
    char seed[24], cases[24];
    snprintf(seed, sizeof seed, "%" PRIu64, result->seed);
    snprintf(cases, sizeof cases, "%d", grading_games(grading));
    /* It must outlast the submission, however long that waits for a core. */
    const struct launch launch = {.arguments = (const char *const[]){seed, cases, NULL},
                                  .wall_seconds = (BOX_PATIENCE + 1) * submission_wall};
    struct box_report failure;
    struct box *box = program_start(checker->program, &launch, &failure);
    if (!box)
        result_set_verdict(result, VERDICT_JE, "%s", failure.message);
    return box;
}

static struct box *start_submission(const struct program *program, double wall, struct result *result)
{
    struct box_report failure;
    struct box *box = program_start(program, &(struct launch){.wall_seconds = wall}, &failure);
    if (!box)
        result_take_report(result, &failure);
    return box;
}

static void take_checker(struct result *said, struct result *result)
{
    strbuf_add_text(&result->details, strbuf_text(&said->details));
    result->metrics.named = said->metrics.named;
    result->timing.starved |= said->timing.starved;
    if (said->findings)
        json_add_text(result_findings(result), "message", json_text(said->findings, "message"));
    if (said->verdict != VERDICT_AC)
        result_set_verdict(result, said->verdict, "%s", strbuf_text(&said->message));
    if (said->verdict == VERDICT_WA)
        result_add_error_tail(result);
}

void interaction_run(const struct grading *grading, const struct program *program,
                     const struct checker_program *checker, struct result *result)
{
    const double wall = program->limits->wall_seconds + checker->program->limits->cpu_seconds;
    AUTO(box_close) struct box *theirs = start_checker(grading, checker, wall, result);
    AUTO(box_close) struct box *own = theirs ? start_submission(program, wall, result) : NULL;
    if (!own)
        return;
    AUTO(relay_free) struct relay relay = {.submission = own, .checker = theirs, .limits = program->limits};
    relay_run(&relay);
    AUTO_RESULT struct result said = {0};
    const bool answered = checker_program_read(checker, theirs, &grading->problem->scope.named, &said);
    relay_finish(&relay, answered ? LAST_SECONDS : INFINITY);
    const bool sound = take_submission(&relay, strcmp(checker->name, HIDDEN_CHECKER) == 0, result);
    if (relay.checker_hung && (sound || relay.fault == RELAY_IDLE)) {
        result_set_verdict(result, VERDICT_JE,
                           "The problem's %s sat idle for %s s after its input had ended.", checker->name,
                           format_number(program->limits->idle_seconds).text);
    } else if (sound || (waited_for_slow_checker(&relay) && !answered)) {
        take_checker(&said, result);
    } else if (waited_for_slow_checker(&relay)) {
        result->timing.starved = true;
        result_set_verdict(result, VERDICT_JE, TIMING_TOO_BUSY);
    }
}

void interaction_start_alone(const struct program *program, struct result *result)
{
    AUTO(box_close) struct box *box = start_submission(program, 0, result);
    if (!box)
        return;
    AUTO(relay_free) struct relay relay = {.submission = box, .limits = program->limits};
    relay_finish(&relay, program->limits->cpu_seconds);
    take_submission(&relay, false, result);
}
