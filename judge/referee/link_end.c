/*
 * How a link ends, and what the student is told. The verdict never depends on who noticed first: it is the
 * first that applies of JE, SV, MLE, OLE, a wrong line, TLE and RTE.
 */
#include "judge/referee/link.h"

#include <inttypes.h>
#include <math.h>
#include <sys/ioctl.h>

#include "validator/engine/board_text.h"
#include "validator/support/format.h"
#include "validator/support/seconds.h"
#include "validator/support/text.h"

#define EXIT_SECONDS 1.0     /* for a program to end once its input has */
#define EXIT_EXTENSIONS 10   /* further waits of that length, for one that is busy but short of a core */
#define EXIT_CPU_SECONDS 2.0 /* that it may have used, to get another wait */

#define FLUSH_ADVICE " Flush standard output %s: fflush(stdout), std::cout.flush() or sys.stdout.flush()."

static void end_box(struct link *link, struct box_report *report)
{
    shared_core_leave(&link->core, NULL);
    box_kill(link->box);
    box_wait(link->box, report);
    box_close(&link->box);
    timing_note_limit(&link->seat->result->timing, link->earlier_cpu + link->clock_reading,
                      link->seat->limits.cpu_seconds);
    link->earlier_cpu += report->cpu_seconds;
    /* The referee may share the program's core, and waiting for it is no disturbance. */
    const double referee = seconds_of_clock(CLOCK_THREAD_CPUTIME_ID) - link->referee_cpu_at_start;
    report->delay.seconds = fmax(report->delay.seconds - fmax(referee, 0), 0);
    link->seat->exhausted |= !link->ready || link->earlier_cpu >= link->seat->limits.cpu_seconds;
}

/* Takes in the report. Its verdict counts only if it is `least` or more serious. */
static void take_report(struct link *link, struct box_report *report, enum box_verdict least)
{
    struct result *result = link->seat->result;
    if (report->verdict < least)
        report->verdict = BOX_OK;
    if (result_take_report(result, report) && result->verdict != VERDICT_AC)
        result_add_error_tail(result);
    if (report->verdict != BOX_JE)
        metrics_set(&result->metrics, METRIC_CPU_SECONDS, link->earlier_cpu);
    if (!link->program->call)
        result_add_output_tail(result, link->tail.data, link->tail.length);
}

static void stop(struct link *link, enum box_verdict least)
{
    struct box_report report;
    link_charge(link);
    end_box(link, &report);
    take_report(link, &report, least);
}

void link_reject(struct link *link)
{
    stop(link, BOX_OLE);
}

void link_reject_answer(struct link *link, const struct live_game *game, const char *sent,
                        const char *received, const char *form)
{
    struct result *result = link->seat->result;
    const uint32_t move = game->position.moves + 1;
    if (link->seat->faults_name_no_game)
        result_set_verdict(result, VERDICT_WA, "Move %" PRIu32, move);
    else
        result_set_verdict(result, VERDICT_WA, "Game %" PRIu64 ", move %" PRIu32, game->setup.number, move);
    strbuf_printf(&result->message, sent ? ": the program answered \"%s\"" : ": the function returned %s",
                  received);
    if (form) {
        strbuf_printf(&result->message, ", but %s.%s", form,
                      sent ? " Write anything else to standard error." : "");
    } else {
        strbuf_add_text(&result->message, ": ");
        live_game_explain(&result->message, game);
        strbuf_add_char(&result->message, '.');
    }
    const bool placement = !form && position_tile_is_due(&game->position);
    strbuf_printf(&result->details, "Game %" PRIu64 ", move %" PRIu32 "\n", game->setup.number, move);
    board_draw(
        &result->details, game->rules, &game->position.board,
        (struct board_style){.indent = "  ", .marked = placement ? 1U << game->answer.placement.cell : 0});
    if (sent)
        strbuf_printf(&result->details, "  Sent:     %s  Received: %s\n", sent, received);
    link->seat->fault_located = true;
    link->seat->answer_was_illegal = !form;
    /* The line was an answer, so the program is still in step with the judge and can keep running. */
    if (link->seat->limits.fault_ends_game && link->program->protocol == SPEAKS_PLAY && (!form || !sent))
        link->pending--;
    else
        link_reject(link);
}

/* Closes the input, and reads until the output ends or time is up. True if a line came. */
static bool close_input_and_drain(struct link *link)
{
    const double deadline = link->waited + EXIT_SECONDS;
    bool heard = false;
    do {
        if (!link->outgoing.length)
            box_close_input(link->box);
        for (struct line line; link_take_line(link, &line);)
            heard = true;
    } while (link->waited < deadline && link_pump(link) == LINK_WAITING);
    return heard;
}

static const char *what_is_owed(const struct link *link)
{
    return link->ready ? "its answers" : link->hints->ready;
}

/* A program that is waiting for input while it owes output shows why when its input ends. */
static void explain_silence(struct link *link)
{
    struct result *result = link->seat->result;
    struct strbuf *message = &result->message;
    const struct link_hints *hints = link->hints;
    int unread = 0;
    ioctl(box_input(link->box), FIONREAD, &unread);
    if (link->start < link->end) {
        strbuf_add_text(message, " Its last line has no newline. End every line with one, then flush.");
    } else if (link->program->call) {
        strbuf_add_text(message, " The function must return without sleeping or waiting.");
    } else if (unread && link->ready) {
        strbuf_add_text(message, " It has not read the batch from its standard input.");
    } else if (close_input_and_drain(link)) {
        strbuf_printf(message,
                      " It sent %s only when its input was closed." FLUSH_ADVICE
                      " Read no further than the batch before answering.",
                      what_is_owed(link), hints->flush);
    } else if (!link->ready && link->last_ignored_line.text[0]) {
        result_set_verdict(result, VERDICT_WA,
                           "The program wrote \"%s\", but never the line %s." FLUSH_ADVICE,
                           link->last_ignored_line.text, hints->ready, hints->flush);
    } else {
        strbuf_printf(message, " %s" FLUSH_ADVICE,
                      link->ready ? hints->owed : "It must write that line first.", hints->flush);
    }
}

static void explain_late(struct link *link)
{
    struct result *result = link->seat->result;
    if (link->program->call) {
        result_set_verdict(result, VERDICT_TLE,
                           "Your file did not load within %s s. Code outside its functions runs when it is "
                           "loaded, so it must not train or play games there.",
                           format_number(link->seat->limits.startup_seconds).text);
        return;
    }
    result_set_verdict(result, VERDICT_TLE, "The program did not say %s within %s s.", link->hints->ready,
                       format_number(link->seat->limits.startup_seconds).text);
    if (link->idle < LINK_BUSY_SECONDS)
        strbuf_printf(&result->message,
                      " It was still starting, after %.2f s of CPU time. If it has written that "
                      "line, it must flush it.",
                      link->clock_reading);
    else
        explain_silence(link);
}

static void explain_wall(struct link *link)
{
    struct seat *seat = link->seat;
    seat->exhausted = true;
    result_set_verdict(
        seat->result, VERDICT_TLE,
        "The judge waited for the program for %s s in all, which is the limit. It used %.2f s of CPU time",
        format_number(seat->limits.wall_seconds).text, link->earlier_cpu + link->clock_reading);
    if (link->idle < LINK_BUSY_SECONDS) {
        strbuf_add_text(&seat->result->message, ", so it slept or was blocked.");
        return;
    }
    strbuf_add_char(&seat->result->message, '.');
    explain_silence(link);
}

static void explain_closing(struct link *link)
{
    struct result *result = link->seat->result;
    const char *action =
        box_ended(link->box, link->seat->limits.idle_seconds) ? "ended" : "closed its output";
    if (link->program->call)
        result_set_verdict(result, VERDICT_WA,
                           "The program %s before the games were over. The function must return its answer, "
                           "and never exit.",
                           action);
    else if (link->ready)
        result_set_verdict(result, VERDICT_WA,
                           "The program %s with %zu answer%s of a batch unsent. It must answer batch after "
                           "batch until its input ends.",
                           action, link->pending, text_plural(link->pending));
    else
        result_set_verdict(result, VERDICT_WA, "The program %s without saying %s. %s", action,
                           link->hints->ready, link->hints->not_ready);
}

static void explain(struct link *link, enum link_event event)
{
    struct seat *seat = link->seat;
    struct result *result = seat->result;
    switch (event) {
    case LINK_CLOSED:
        explain_closing(link);
        break;
    case LINK_FLOOD:
        result_set_verdict(result, VERDICT_OLE,
                           "The program wrote %s in place of %s. Write anything else to standard error.",
                           link->received > LINK_REPLY_LIMIT ? "over 1 MB" : "a line of over 64 KB",
                           what_is_owed(link));
        break;
    case LINK_LATE:
        explain_late(link);
        break;
    case LINK_IDLE:
        result_set_verdict(
            result, VERDICT_TLE, "The program sat idle for %s s with %zu answer%s of a batch unsent.",
            format_number(seat->limits.idle_seconds).text, link->pending, text_plural(link->pending));
        explain_silence(link);
        break;
    case LINK_WALL:
        explain_wall(link);
        break;
    case LINK_STUCK:
        result_set_verdict(
            result, VERDICT_TLE,
            "The program still owed %zu answer%s after %.1f s, with %.1f s of CPU time spent on that batch. "
            "Is it in an endless loop?",
            link->pending, text_plural(link->pending), link->waited - link->waited_at_send,
            link->clock_reading - link->cpu_at_batch);
        break;
    case LINK_SLOW:
        seat_fail_too_slow(seat);
        break;
    case LINK_STARVED:
        result->timing.starved = true;
        result_set_verdict(result, VERDICT_JE, TIMING_TOO_BUSY);
        break;
    default:
        result_set_errno(result, "The judge could not communicate with the program");
    }
}

void link_fail(struct link *link, enum link_event event)
{
    explain(link, event);
    stop(link, event == LINK_CLOSED                            ? BOX_RTE
               : event == LINK_BROKEN || event == LINK_STARVED ? BOX_JE
               : event == LINK_FLOOD                           ? BOX_MLE
                                                               : BOX_OLE);
}

static int first_sentence(const char *text)
{
    const char *stop = strstr(text, ". ") ?: strrchr(text, '.');
    return stop ? (int)(stop - text) : (int)strlen(text);
}

/* Unloading a library such as torch takes CPU time, which a loaded machine gives slowly. */
static bool ends_while_busy(struct link *link, double cpu_at_close)
{
    double cpu_before = cpu_at_close;
    for (int i = 0; i < EXIT_EXTENSIONS; i++) {
        const double cpu = box_cpu_seconds(link->box);
        if (cpu - cpu_before < LINK_BUSY_CPU_SECONDS || cpu - cpu_at_close >= EXIT_CPU_SECONDS)
            return false;
        if (box_ended(link->box, EXIT_SECONDS))
            return true;
        cpu_before = cpu;
    }
    return false;
}

/* Every answer is in, so a bad exit costs nothing: reading past the end of the input is a common one. */
void link_finish(struct link *link)
{
    struct seat *seat = link->seat;
    const bool in_time = link->earlier_cpu + link_charge_at_rest(link) < seat->limits.cpu_seconds;
    const double before = link->waited, cpu_at_close = link->clock_reading;
    link->received = 0;
    close_input_and_drain(link);
    const bool ended =
        box_ended(link->box, EXIT_SECONDS - (link->waited - before)) || ends_while_busy(link, cpu_at_close);
    struct box_report report;
    end_box(link, &report);
    if (!ended)
        string_list_add(&seat->result->warnings,
                        "The program did not end when its input did, so it was stopped.");
    else if (in_time && report.verdict != BOX_OK && report.verdict < BOX_MLE)
        string_list_printf(
            &seat->result->warnings,
            "%.*s. That came after its last answer, so it costs nothing. Did it read past the end "
            "of its input?",
            first_sentence(report.message), report.message);
    take_report(link, &report, in_time ? BOX_MLE : BOX_TLE);
}
