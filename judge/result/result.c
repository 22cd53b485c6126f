#include "judge/result/result.h"

#include <math.h>
#include <signal.h>
#include <stdarg.h>

#include "validator/support/format.h"
#include "validator/support/text.h"

enum {
    TAIL_LINES = 20,
    EXCEPTION_LENGTH = 300,
    SHELL_SIGNAL_BASE = 128,
};

const char *const verdict_names[] = {"AC", "WA", "CE", "RTE", "TLE", "MLE", "OLE", "SV", "JE", NULL};

const char *const evidence_names[] = {"", "refereed", "fresh", "unproven", NULL};
const char *const evidence_descriptions[] = {
    "",
    "refereed: the judge drew the tiles",
    "fresh: the games followed the judge's secret seed",
    "unproven: the games did not follow a seed from the judge",
};

void result_free(struct result *result)
{
    struct strbuf *texts[] = {
        &result->problem,        &result->kind,         &result->rules,       &result->submission,
        &result->message,        &result->details,      &result->summary,     &result->language,
        &result->language_class, &result->command,      &result->tier,        &result->backend,
        &result->build_output,   &result->error_output, &result->output_tail, &result->run_message};
    for (size_t i = 0; i < sizeof texts / sizeof(struct strbuf *); i++)
        strbuf_free(texts[i]);
    string_list_free(&result->warnings);
    string_list_free(&result->unofficial);
    string_list_free(&result->unloaded_weights);
    cJSON_Delete(result->findings);
    cJSON_Delete(result->hand_marks);
    cleanup_fclose(&result->games);
    *result = (struct result){0};
}

static void replace_text(struct strbuf *text, const char *value)
{
    strbuf_free(text);
    strbuf_add_text(text, value ? value : "");
}

static void set_message(struct result *result, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static void set_message(struct result *result, const char *format, va_list arguments)
{
    char message[4096];
    vsnprintf(message, sizeof message, format, arguments);
    strbuf_free(&result->message);
    text_add_line(&result->message, message);
}

void result_set_verdict(struct result *result, enum verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(result, format, arguments);
    va_end(arguments);
    result->verdict = verdict;
}

void result_set_errno(struct result *result, const char *format, ...)
{
    const int cause = errno;
    va_list arguments;
    va_start(arguments, format);
    set_message(result, format, arguments);
    va_end(arguments);
    char room[128];
    strbuf_printf(&result->message, ": %s.", strerror_r(cause, room, sizeof room));
    result->verdict = VERDICT_JE;
}

static void add_last_lines(struct strbuf *out, const char *stream, const struct strbuf *output)
{
    const char *text = strbuf_text(output), *end = text + output->length;
    while (end > text && strchr(" \t\n", end[-1]))
        end--;
    const char *start = end;
    for (int lines = 0; start > text && (start[-1] != '\n' || ++lines < TAIL_LINES);)
        start--;
    if (start < end)
        strbuf_printf(out, "Standard %s ends with:\n%.*s\n", stream, (int)(end - start), start);
}

void result_add_error_tail(struct result *result)
{
    add_last_lines(&result->details, "error", &result->error_output);
}

void result_add_output_tail(struct result *result, const char *output, size_t length)
{
    if (result->verdict != VERDICT_RTE || !length)
        return;
    const size_t kept = length < BOX_TAIL_SIZE ? length : BOX_TAIL_SIZE;
    AUTO_STRBUF struct strbuf clean = {0};
    text_add_clean(&clean, output + length - kept, kept);
    strbuf_free(&result->output_tail);
    add_last_lines(&result->output_tail, "output", &clean);
    strbuf_add_text(&result->details, strbuf_text(&result->output_tail));
}

void output_tail_add(struct strbuf *tail, const char *bytes, size_t length)
{
    strbuf_add(tail, bytes, length);
    if (tail->length < 4 * (size_t)BOX_TAIL_SIZE)
        return;
    memmove(tail->data, tail->data + tail->length - BOX_TAIL_SIZE, BOX_TAIL_SIZE);
    strbuf_set_length(tail, BOX_TAIL_SIZE);
}

/* A script that starts the real program hides its crash behind an exit status. */
static void name_hidden_signal(struct result *result, const struct box_report *report)
{
    const char *name = report->exit_code > SHELL_SIGNAL_BASE && report->limit == BOX_LIMIT_NONE
                           ? sigabbrev_np(report->exit_code - SHELL_SIGNAL_BASE)
                           : NULL;
    if (name && report->verdict == BOX_RTE)
        strbuf_printf(&result->message, " A shell gives that status when its command is ended by SIG%s (%s).",
                      name, sigdescr_np(report->exit_code - SHELL_SIGNAL_BASE));
}

/* Python ends every uncaught exception with status 1, and says which on its last line. */
static void name_exception(struct result *result, const struct box_report *report)
{
    static const char *const advice[][2] = {
        {"ModuleNotFoundError:",
         "Submit that module too, or do not use it: the judge cannot install packages."},
        {"FileNotFoundError:", "Submit that file too, and open it by its path from the project's folder."},
        {"EOFError: EOF when reading a line",
         "The program gets no keyboard input: read settings from its arguments."},
        {"", "Fix its cause, or catch it."},
    };
    const char *text = strbuf_text(&result->error_output), *end = text + result->error_output.length;
    if (report->verdict != BOX_RTE || report->limit != BOX_LIMIT_NONE || report->exit_code != 1 ||
        !strstr(text, "Traceback (most recent call last):") || strstr(text, "MemoryError") || end[-1] != '\n')
        return;
    const char *line = --end;
    while (line > text && line[-1] != '\n')
        line--;
    if (!memmem(line, strcspn(line, " \n"), "Error", strlen("Error")) || end - line > EXCEPTION_LENGTH)
        return;
    size_t i = 0;
    while (strncmp(line, advice[i][0], strlen(advice[i][0])) != 0)
        i++;
    result_set_verdict(result, VERDICT_RTE, "The program stopped on an exception (%.*s). %s",
                       (int)(end - line), line, advice[i][1]);
}

void result_take_tier(struct result *result, const struct box_report *report)
{
    if (report->tier != BOX_TIER_BEST) {
        replace_text(&result->tier, box_tier_name(report->tier));
        replace_text(&result->backend, box_backend_name(report->backend));
    }
}

bool result_take_report(struct result *result, const struct box_report *report)
{
    static const enum verdict verdicts[] = {
        [BOX_OK] = VERDICT_AC,   [BOX_RTE] = VERDICT_RTE, [BOX_TLE] = VERDICT_TLE, [BOX_OLE] = VERDICT_OLE,
        [BOX_MLE] = VERDICT_MLE, [BOX_SV] = VERDICT_SV,   [BOX_JE] = VERDICT_JE,
    };
    result_take_tier(result, report);
    timing_add_report(&result->timing, report);
    if (report->verdict != BOX_JE) {
        metrics_set(&result->metrics, METRIC_CPU_SECONDS, report->cpu_seconds);
        metrics_set(&result->metrics, METRIC_PEAK_MEMORY_MB, (double)report->peak_memory_bytes / BOX_MB);
    }
    result->opened_weights |= report->opened != 0;
    strbuf_free(&result->error_output);
    text_add_clean(&result->error_output, report->error_tail, report->error_tail_length);
    if (report->verdict == BOX_OK)
        return true;
    result->signal = report->exit_code > SHELL_SIGNAL_BASE && report->exit_code < SHELL_SIGNAL_BASE + SIGRTMIN
                         ? report->exit_code - SHELL_SIGNAL_BASE
                         : report->signal;
    result_add_error_tail(result);
    result_set_verdict(result, verdicts[report->verdict], "%s", report->message);
    result_add_output_tail(result, report->output_tail, report->output_tail_length);
    name_hidden_signal(result, report);
    name_exception(result, report);
    return false;
}

void game_totals_add(struct game_totals *totals, const struct game_outcome *game)
{
    summary_add(&totals->summary, game);
    vec_push(&totals->scores, game->score);
}

void game_totals_free(struct game_totals *totals)
{
    vec_free(&totals->scores);
}

bool result_take_games(struct result *result, const struct rules *rules, struct game_totals *totals)
{
    if (totals->scores.failed)
        return result_no_memory(result);
    result->evidence = result->evidence ?: EVIDENCE_REFEREED;
    metrics_set_games(&result->metrics, rules, &totals->summary, totals->scores.item);
    result_set_summary(result, rules, &totals->summary);
    return true;
}

void result_set_summary(struct result *result, const struct rules *rules, const struct summary *summary)
{
    char speed[32];
    snprintf(speed, sizeof speed, "%.0f", floor(result->metrics.value[METRIC_MOVES_PER_SECOND]));
    strbuf_free(&result->summary);
    summary_write(&result->summary, rules, summary,
                  metrics_have(&result->metrics, METRIC_MOVES_PER_SECOND) ? speed : NULL);
}

cJSON *result_findings(struct result *result)
{
    if (!result->findings)
        result->findings = cJSON_CreateObject();
    return result->findings;
}

void result_set_faulty_game(struct result *result, uint64_t game, uint32_t move, uint64_t saved_as)
{
    cJSON *fault = cJSON_AddObjectToObject(result_findings(result), "fault");
    cJSON_AddNumberToObject(fault, "game", (double)game);
    cJSON_AddNumberToObject(fault, "move", move);
    cJSON_AddNumberToObject(fault, "saved_as", (double)saved_as);
}

uint64_t result_faulty_game(const cJSON *findings)
{
    const double number = cJSON_GetNumberValue(json_get(json_get(findings, "fault"), "saved_as"));
    return number >= 1 && number <= UINT32_MAX ? (uint64_t)number : 0;
}

static void describe_acceptance(struct result *result)
{
    const struct metrics *metrics = &result->metrics;
    const double *value = metrics->value;
    struct strbuf *message = &result->message;
    replace_text(message, "Accepted");
    if (*json_text(result->findings, "message")) { /* from the problem's own checker */
        strbuf_printf(message, ": %s", json_text(result->findings, "message"));
        return;
    }
    if (metrics_have(metrics, METRIC_SOLVED_PERCENT))
        strbuf_printf(message, ": %.4g%% of the questions solved", value[METRIC_SOLVED_PERCENT]);
    else if (metrics_have(metrics, METRIC_MEAN_SCORE))
        strbuf_printf(message, ": %s game%s with a mean score of %s", format_number(value[METRIC_GAMES]).text,
                      text_plural((uint64_t)value[METRIC_GAMES]),
                      format_tenths(value[METRIC_MEAN_SCORE]).text);
    if (!metrics_have(metrics, METRIC_MOVES_PER_SECOND)) {
        strbuf_add_text(message,
                        metrics_have(metrics, METRIC_CPU_SECONDS) ? "." : ". Speed was not measured.");
        return;
    }
    /* Rounded down, so that a speed just under the limit does not read as the limit itself. */
    const double speed = value[METRIC_MOVES_PER_SECOND];
    strbuf_printf(message, ", at %s moves a CPU second.",
                  format_number(speed >= 100 ? floor(speed) : speed).text);
    if (speed < value[METRIC_SPEED_LIMIT])
        strbuf_printf(message, " That is under the speed limit of %s.",
                      format_number(value[METRIC_SPEED_LIMIT]).text);
}

/* A table of grades shows only the message, which must explain an accepted program's low score. */
static void describe_ended_games(struct result *result)
{
    const double count = cJSON_GetNumberValue(json_get(json_get(result->findings, "ended_games"), "count"));
    if (count > 0)
        strbuf_printf(&result->message, " An illegal or late move cost it the rest of %s game%s.",
                      format_number(count).text, text_plural((uint64_t)count));
}

static void fail_by_rubric(struct result *result, const struct error *error)
{
    result->rubric_failed = true;
    result->run_verdict = result->verdict;
    if (result->verdict == VERDICT_AC) {
        result_set_verdict(result, VERDICT_JE, "The run was correct, but %s", error->message);
        return;
    }
    replace_text(&result->run_message, strbuf_text(&result->message));
    result_set_verdict(result, VERDICT_JE, "The run got %s, and %s", verdict_names[result->verdict],
                       error->message);
}

void result_apply_rubric(struct result *result, const struct rubric *rubric)
{
    if (result->rubric_failed) {
        result->rubric_failed = false;
        result->verdict = result->run_verdict;
        replace_text(&result->message, strbuf_text(&result->run_message));
    }
    const bool accepted = result->verdict == VERDICT_AC;
    struct metrics metrics = result->metrics;
    calibration_scale_metrics(result->calibration, &metrics);
    struct error error;
    if (rubric_apply_marked(rubric, &metrics, accepted, result->hand_marks, &result->marks, &error)) {
        if (accepted) {
            describe_acceptance(result);
            describe_ended_games(result);
        }
    } else if (result->verdict != VERDICT_JE) {
        fail_by_rubric(result, &error);
    }
}

double result_grade(const struct result *result)
{
    return result->verdict == VERDICT_JE ? NAN : result->marks.grade;
}

double result_final_grade(const struct result *result)
{
    return marks_pending(&result->marks) ? NAN : result_grade(result);
}

/* It names the fields that stay, so a field that is added to results later is hidden too. */
struct result result_for_student(const struct result *result)
{
    static char message[] =
        "The judge could not grade this submission. This is not your fault, and it does not "
        "count against you. The course's staff can see the cause and can judge it again.";
    if (result->verdict != VERDICT_JE)
        return *result;
    return (struct result){.problem = result->problem,
                           .kind = result->kind,
                           .rules = result->rules,
                           .submission = result->submission,
                           .verdict = VERDICT_JE,
                           .message = {.data = message, .length = sizeof message - 1},
                           .language = result->language,
                           .language_class = result->language_class,
                           .seed = result->seed,
                           .seeded = result->seeded,
                           .metrics = result->metrics,
                           .marks = result->marks,
                           .rubric_failed = result->rubric_failed};
}
