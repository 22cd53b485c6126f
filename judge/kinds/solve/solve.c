/*
 * The `solve` kind: the program answers questions about a small game.
 *
 * It gets them all at once, and then the end of its input, so it need not flush. A solver does not say when
 * its tree is built: the CPU time until the first answer arrives counts as the tree's.
 */
#include "judge/build/program.h"

#include <math.h>
#include <poll.h>

#include "judge/kinds/solve/answer_sheet.h"
#include "validator/support/format.h"

struct session {
    struct answer_sheet *sheet;
    struct box *box;
    const char *unsent;
    size_t unsent_length;
    uint64_t bytes_left; /* for more output */
    bool over_limit;
    struct strbuf tail;               /* of the output */
    int failure;                      /* an errno, if the judge itself failed */
    double first_answer, last_answer; /* on the program's CPU clock */
};

static void send_questions(struct session *session)
{
    const ssize_t wrote = write(box_input(session->box), session->unsent, session->unsent_length);
    if (wrote < 0 && errno != EAGAIN && errno != EINTR)
        session->failure = errno;
    if (wrote <= 0)
        return;
    session->unsent += wrote;
    session->unsent_length -= wrote;
    if (!session->unsent_length)
        box_close_input(session->box);
}

/* False once the output has ended. */
static bool receive_answers(struct session *session)
{
    char bytes[1 << 16];
    const ssize_t length = read(box_output(session->box), bytes, sizeof bytes);
    if (length < 0) {
        session->failure = errno == EAGAIN || errno == EINTR ? 0 : errno;
        return true;
    }
    session->over_limit = (uint64_t)length > session->bytes_left;
    session->bytes_left -= session->over_limit ? session->bytes_left : (uint64_t)length;
    output_tail_add(&session->tail, bytes, length);
    const size_t before = session->sheet->timed;
    const double now = box_cpu_seconds(session->box);
    answer_sheet_feed(session->sheet, bytes, length, length == 0);
    if (session->sheet->timed > before) {
        session->first_answer = before ? session->first_answer : now;
        session->last_answer = now;
    }
    return length > 0;
}

/* The box's own limits end the output of a program that hangs. */
static void exchange_lines(struct session *session)
{
    for (bool open = true; open && !session->over_limit && !session->failure;) {
        struct pollfd events[] = {{box_output(session->box), POLLIN, 0},
                                  {session->unsent_length ? box_input(session->box) : -1, POLLOUT, 0}};
        if (poll(events, COUNT_OF(events), -1) < 0 && errno != EINTR)
            session->failure = errno;
        if (events[0].revents)
            open = receive_answers(session);
        if (events[1].revents)
            send_questions(session);
    }
    if (session->over_limit || session->failure)
        box_kill(session->box);
    box_close_input(session->box);
}

static void set_result(const struct session *session, const struct limits *limits, struct result *result)
{
    const struct answer_sheet *sheet = session->sheet;
    struct box_report report;
    box_wait(session->box, &report);
    const bool ended_well = result_take_report(result, &report);
    timing_note_limit(&result->timing, report.cpu_seconds, limits->cpu_seconds);
    result_add_output_tail(result, session->tail.data, session->tail.length);
    errno = session->failure;
    if (session->failure) {
        result_set_errno(result, "The judge lost its pipes to the program");
    } else if (session->over_limit && report.verdict < BOX_OLE) {
        result_set_verdict(
            result, VERDICT_OLE,
            "The program printed more than %s MB. Print one line for each question, and stop at "
            "the end of the input.",
            format_number(limits->output_mb).text);
    } else if (ended_well) {
        if (sheet->answered) {
            metrics_set(&result->metrics, METRIC_TREE_SECONDS, session->first_answer);
            metrics_set(&result->metrics, METRIC_MS_PER_QUESTION,
                        1000 * fmax(session->last_answer - session->first_answer, 0) /
                            (double)sheet->answered);
        }
        answer_sheet_report(sheet, result);
    } else if (report.verdict != BOX_JE) {
        strbuf_printf(
            &result->message, " It had answered %zu of the %zu questions%s.", sheet->answered, sheet->count,
            sheet->answered == sheet->count ? ": it must exit with status 0 when its input ends" : "");
    }
}

static void ask_questions(const struct program *program, struct answer_sheet *sheet, struct result *result)
{
    AUTO_STRBUF struct strbuf text = {0};
    for (size_t i = 0; i < sheet->count; i++) {
        question_write(&text, sheet->tree->rules, &sheet->questions[i]);
        strbuf_add_char(&text, '\n');
    }
    if (text.failed) {
        (void)result_no_memory(result);
        return;
    }
    struct box_report failure;
    AUTO(box_close) struct box *box = program_start(program, NULL, &failure);
    if (!box) {
        result_take_report(result, &failure);
        return;
    }
    struct session session = {.sheet = sheet,
                              .box = box,
                              .unsent = text.data,
                              .unsent_length = text.length,
                              .bytes_left = (uint64_t)(program->limits->output_mb * BOX_MB)};
    exchange_lines(&session);
    set_result(&session, program->limits, result);
    strbuf_free(&session.tail);
}

static void run_solve(const struct grading *grading, const struct program *program, struct result *result)
{
    struct error error;
    grading_progress(grading, "Solving the game", 0.3);
    AUTO_TREE struct tree *tree = tree_solve(grading->problem->rules, &error);
    AUTO_ANSWER_SHEET struct answer_sheet sheet = {0};
    if (!tree) {
        result_set_verdict(result, VERDICT_JE, "The judge %s.", error.message);
    } else if (!answer_sheet_open(&sheet, tree, result->seed, grading_games(grading))) {
        (void)result_no_memory(result);
    } else {
        grading_progress(grading, "Asking questions", 0.5);
        ask_questions(program, &sheet, result);
    }
}

static bool check_small_board(const struct kind *kind, const struct rules *rules, struct error *error)
{
    return (rules->cells <= 6 && rules->spec.chooser == CHOOSER_RANDOM) ||
           error_set(error, "kind \"%s\" needs random tiles on at most 6 cells, as in \"%s-2x3\"", kind->name,
                     game_names[rules->spec.game]);
}

static bool check_solvable(const struct rules *rules, struct error *error)
{
    AUTO_TREE struct tree *tree = tree_solve(rules, error);
    return tree;
}

const struct kind kind_solve = {
    .name = "solve",
    .title = "Solve",
    .unit = "questions",
    .metrics = METRICS_OF_QUESTIONS,
    .check_rules = check_small_board,
    .run = run_solve,
    .seeded = true,
    .score = {METRIC_SOLVED_PERCENT, "Solved, %"},
    .speed = {METRIC_CPU_SECONDS, "CPU seconds"},
    .templates = "solve",
    .check_new_rules = check_solvable,
    .luck = {METRIC_SOLVED_PERCENT, .units_per_trial = 1},
};
