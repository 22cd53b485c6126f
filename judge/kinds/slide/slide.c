/*
 * The `slide` kind: the student's function slides the boards that it is given. It gets them all at once. Its
 * driver sends each answer by itself, so the number of answers tells on which board it crashed or hung.
 */
#include "judge/build/program.h"
#include "judge/kinds/slide/driver.h"
#include "judge/kinds/slide/marking.h"
#include "validator/engine/board_text.h"
#include "validator/support/text.h"

enum {
    SEEDED_BOARD_LIMIT = 100000,
    COMPLAINT_LIMIT = 600, /* bytes that are shown of a driver's sentence */
};

static void write_questions(struct strbuf *out, const struct rules *rules, const struct slide_cases *cases)
{
    FOREACH_ELEMENT (one, cases) {
        char line[BOARD_CELLS + 3] = {DIRECTION_LETTERS[one->direction], ' '};
        char *end = board_write_digits(line + 2, rules, &one->board);
        *end++ = '\n';
        strbuf_add(out, line, (size_t)(end - line));
    }
}

/* Steps past one answer. False if the text does not start with one. */
static bool read_answer(const char **text, const struct rules *rules, struct slide_answer *answer)
{
    int64_t numbers[BOARD_CELLS + 2] = {0};
    const char *at = *text;
    for (int i = 0; i < rules->cells + 2; i++) {
        char *end;
        numbers[i] = strtoll(at, &end, 10);
        if (end == at || *end != (i <= rules->cells ? ' ' : '\n'))
            return false;
        at = end + 1;
    }
    memcpy(answer->slide.after, numbers, rules->cells * sizeof *numbers);
    answer->slide.reward = numbers[rules->cells];
    answer->over = numbers[rules->cells + 1];
    *text = at;
    return true;
}

/* Returns the rest of the output. */
static const char *mark_answers(struct marking *marking, const char *output)
{
    FOREACH_ELEMENT (one, marking->cases) {
        struct slide_answer answer = {.slide = {.before = one->board, .direction = one->direction}};
        if (!read_answer(&output, marking->rules, &answer))
            break;
        marking_add(marking, &answer);
    }
    return output;
}

/*
 * The run has a verdict other than AC. What it printed on standard output is the driver's, and is not shown.
 */
static void show_unanswered(const struct marking *marking, struct result *result)
{
    strbuf_free(&result->details);
    if (marking->answered < marking->cases->count) {
        const struct slide_case *one = &marking->cases->item[marking->answered];
        strbuf_printf(&result->message, " It had answered %s of the %s cases.",
                      format_number((double)marking->answered).text,
                      format_number((double)marking->cases->count).text);
        strbuf_printf(&result->details, "The next case was to slide this board %s:\n",
                      direction_name(one->direction));
        board_draw(&result->details, marking->rules, &one->board, (struct board_style){0});
    }
    result_add_error_tail(result);
}

static void ask(const struct program *program, const struct strbuf *questions, struct marking *marking,
                struct result *result)
{
    struct box_streams streams = {.input = questions->data, .input_length = questions->length};
    struct box_report report;
    AUTO(box_close) struct box *box = program_run(program, NULL, &streams, &report);
    AUTO_FREE char *output = streams.output;
    const bool ended_well = result_take_report(result, &report);
    timing_note_limit(&result->timing, report.cpu_seconds, program->limits->cpu_seconds);
    if (result->verdict == VERDICT_JE)
        return;
    const char *rest = mark_answers(marking, output ?: "");
    if (ended_well && marking->answered == marking->cases->count) {
        marking_report(marking, result);
        return;
    }
    if (ended_well && strncmp(rest, "! ", 2) == 0) {
        const size_t length = strcspn(rest + 2, "\n");
        result_set_verdict(result, VERDICT_WA, "%s", "");
        text_add_clean(&result->message, rest + 2, length < COMPLAINT_LIMIT ? length : COMPLAINT_LIMIT);
    } else if (ended_well) {
        result_set_verdict(result, VERDICT_WA,
                           "The program ended early. The function must return, and not exit.");
    }
    show_unanswered(marking, result);
}

static void run_slide(const struct grading *grading, const struct program *program, struct result *result)
{
    const struct problem *problem = grading->problem;
    const int boards = grading_games(grading);
    AUTO(slide_cases_free) struct slide_cases cases = {0};
    AUTO(marking_free) struct marking marking = {.rules = problem->rules, .cases = &cases};
    AUTO_STRBUF struct strbuf questions = {0};
    grading_progress(grading, "Sliding boards", 0.5);
    const bool made =
        slide_cases_make(&cases, problem->rules, result->seed,
                         boards < SEEDED_BOARD_LIMIT ? boards : SEEDED_BOARD_LIMIT, boards < problem->games);
    write_questions(&questions, problem->rules, &cases);
    if (made && !questions.failed)
        ask(program, &questions, &marking, result);
    else
        (void)result_no_memory(result);
}

const struct kind kind_slide = {
    .name = "slide",
    .title = "Slide",
    .unit = "boards",
    .unit_limit = SEEDED_BOARD_LIMIT,
    .metrics = METRIC_BIT(METRIC_SOLVED_PERCENT),
    .named_metrics = slide_metrics,
    .run = run_slide,
    .driver = &slide_driver,
    .writes_rules = true,
    .seeded = true,
    .score = {METRIC_SOLVED_PERCENT, "Right, %"},
    .speed = {METRIC_CPU_SECONDS, "CPU seconds"},
    .templates = "slide",
    .luck = {METRIC_SOLVED_PERCENT, .units_per_trial = 1},
};
