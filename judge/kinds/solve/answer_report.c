/* A marked answer sheet, as a result. */
#include "judge/kinds/solve/answer_sheet.h"

#include "validator/support/text.h"

enum {
    SHOWN_LIMIT = 20,     /* wrong answers in the details */
    LISTED_LIMIT = 10000, /* and in the findings */
    ALTERNATIVES = 4,     /* right answers beside each */
};

/* Why an answer earns nothing: an answer_fault, or one of these. */
enum {
    CAUSE_MIXED = ANSWER_FAULT_FORM + 1,
    CAUSE_MISQUOTED,
    CAUSE_MISSING,
    CAUSES,
};

static const struct {
    const char *name, *advice;
} causes[CAUSES] = {
    [ANSWER_FAULT_SPAN] = {"worst-or-best",
                           "the expected value is right, but not the worst or the best: take both from "
                           "the slide with the highest expected value"},
    [ANSWER_FAULT_DIGITS] = {"digits",
                             "close, but not within 0.001: compute in doubles and print ten digits"},
    [ANSWER_FAULT_VALUE] =
        {"value", "the expected value is wrong: check the slides, the scoring, and the chance of each "
                  "cell and tile"},
    [ANSWER_FAULT_REACHABLE] = {"reachable", "-1 for a board that legal play does reach"},
    [ANSWER_FAULT_UNREACHABLE] = {"unreachable",
                                  "a value for a board that legal play never reaches: expand the tree from "
                                  "the empty board, and answer -1 for the rest"},
    [ANSWER_FAULT_FORM] =
        {"form", "not in the form of an answer: the wrong number of values, or one that is no number"},
    [CAUSE_MIXED] = {"mixed", "final scores and scores still to gain are mixed: use one of them throughout"},
    [CAUSE_MISQUOTED] = {"question", "the question is not repeated as it was asked"},
    [CAUSE_MISSING] = {"missing", "no answer: print one line for each question, until the input ends"},
};

static const struct {
    const char *key, *label;
} topics[TOPICS] = {
    {"states", "States"}, {"afterstates", "Afterstates"}, {"ends", "Ends"}, {"unreachable", "Unreachable"}};

struct marking {
    const struct answer_sheet *sheet;
    enum value_basis value_basis;
    size_t asked[TOPICS], solved[TOPICS];
    size_t by_cause[CAUSES]; /* [ANSWER_FAULT_NONE] are the right ones */
    size_t wrong;            /* given, and not right */
};

/*
 * The one under which more answers are right. Where that does not decide, the one that they come nearer to.
 */
static enum value_basis choose_value_basis(const struct answer_sheet *sheet)
{
    int64_t more_right = 0, nearer = 0;
    for (const struct reply *reply = sheet->replies; reply < sheet->replies + sheet->count; reply++) {
        if (!reply->misquoted)
            more_right += !reply->answer_fault[BASIS_FINAL] - !reply->answer_fault[BASIS_TO_GAIN];
        nearer += reply->answer_fault[BASIS_TO_GAIN] - reply->answer_fault[BASIS_FINAL];
    }
    return (more_right ? more_right : nearer) > 0 ? BASIS_FINAL : BASIS_TO_GAIN;
}

static int find_cause(const struct reply *reply, enum value_basis value_basis)
{
    if (!reply->given || reply->misquoted)
        return reply->given ? CAUSE_MISQUOTED : CAUSE_MISSING;
    return reply->answer_fault[value_basis] && !reply->answer_fault[!value_basis]
               ? CAUSE_MIXED
               : reply->answer_fault[value_basis];
}

static void list_wrong(const struct marking *marking, size_t index, int cause, cJSON *list,
                       struct result *result)
{
    const struct answer_sheet *sheet = marking->sheet;
    AUTO_STRBUF struct strbuf question = {0}, right = {0};
    question_write(&question, sheet->tree->rules, &sheet->questions[index]);
    answer_key_write_all(&right, sheet->tree, &sheet->questions[index], marking->value_basis, ALTERNATIVES);
    const char *given = sheet->texts.data + sheet->replies[index].text;
    cJSON *entry = json_append_object(list);
    cJSON_AddNumberToObject(entry, "number", (double)index + 1);
    json_add_text(entry, "question", strbuf_text(&question));
    json_add_text(entry, "given", given);
    json_add_text(entry, "right", strbuf_text(&right));
    json_add_text(entry, "cause", causes[cause].name);
    if (marking->wrong > SHOWN_LIMIT)
        return;
    if (marking->wrong == 1)
        strbuf_printf(&result->details, "%6s  %-26s %-24s %s\n", "No.", "Question", "Your answer",
                      "Right answer");
    AUTO_STRBUF struct strbuf clean = {0};
    text_add_line(&clean, given);
    strbuf_printf(&result->details, "%6zu  %-26s %-24s %s\n", index + 1, strbuf_text(&question),
                  strbuf_text(&clean), strbuf_text(&right));
}

static void mark(struct marking *marking, cJSON *list, struct result *result)
{
    const struct answer_sheet *sheet = marking->sheet;
    for (size_t i = 0; i < sheet->count; i++) {
        const enum topic topic = question_topic(sheet->tree, &sheet->questions[i]);
        const int cause = find_cause(&sheet->replies[i], marking->value_basis);
        marking->asked[topic]++;
        marking->solved[topic] += cause == ANSWER_FAULT_NONE;
        marking->by_cause[cause]++;
        if (cause != ANSWER_FAULT_NONE && cause != CAUSE_MISSING && ++marking->wrong <= LISTED_LIMIT)
            list_wrong(marking, i, cause, list, result);
    }
    if (marking->wrong > SHOWN_LIMIT)
        strbuf_printf(&result->details, "%6s  and %zu more, which result.json lists under \"findings\"\n", "",
                      marking->wrong - SHOWN_LIMIT);
}

static void write_summary(const struct marking *marking, struct result *result)
{
    struct strbuf *out = &result->summary;
    const double *value = result->metrics.value;
    for (int topic = 0; topic < TOPICS; topic++)
        if (marking->asked[topic])
            strbuf_printf(out, "%-12s%zu of %zu right\n", topics[topic].label, marking->solved[topic],
                          marking->asked[topic]);
    if (answer_key_has_final(marking->sheet->tree->rules) && marking->sheet->answered)
        strbuf_printf(out, "%-12sread as %s\n", "Values",
                      marking->value_basis == BASIS_FINAL ? "final scores" : "the score still to gain");
    if (metrics_have(&result->metrics, METRIC_TREE_SECONDS))
        strbuf_printf(out, "%-12s%.2f s of CPU until the first answer, then %.3f ms a question\n", "Time",
                      value[METRIC_TREE_SECONDS], value[METRIC_MS_PER_QUESTION]);
    if (marking->by_cause[ANSWER_FAULT_NONE] < marking->sheet->count)
        strbuf_add_char(out, '\n');
    for (int cause = ANSWER_FAULT_NONE + 1; cause < CAUSES; cause++)
        if (marking->by_cause[cause])
            strbuf_printf(out, "%6zu  %s\n", marking->by_cause[cause], causes[cause].advice);
}

static void add_findings(const struct marking *marking, cJSON *wrong, cJSON *findings)
{
    cJSON_AddNumberToObject(findings, "questions", (double)marking->sheet->count);
    cJSON_AddNumberToObject(findings, "answered", (double)marking->sheet->answered);
    cJSON_AddNumberToObject(findings, "solved", (double)marking->by_cause[ANSWER_FAULT_NONE]);
    json_add_text(findings, "values", marking->value_basis == BASIS_FINAL ? "final" : "to-gain");
    cJSON *by_topic = cJSON_AddObjectToObject(findings, "topics");
    for (int topic = 0; topic < TOPICS; topic++) {
        cJSON *entry = cJSON_AddObjectToObject(by_topic, topics[topic].key);
        cJSON_AddNumberToObject(entry, "questions", (double)marking->asked[topic]);
        cJSON_AddNumberToObject(entry, "solved", (double)marking->solved[topic]);
    }
    cJSON *by_cause = cJSON_AddObjectToObject(findings, "causes");
    for (int cause = ANSWER_FAULT_NONE + 1; cause < CAUSES; cause++)
        if (marking->by_cause[cause])
            cJSON_AddNumberToObject(by_cause, causes[cause].name, (double)marking->by_cause[cause]);
    if (!cJSON_AddItemToObject(findings, "wrong", wrong))
        cJSON_Delete(wrong);
}

static void explain_no_answers(const struct answer_sheet *sheet, struct result *result)
{
    AUTO_STRBUF struct strbuf question = {0}, answer = {0};
    question_write(&question, sheet->tree->rules, sheet->questions);
    answer_key_write(&answer, sheet->tree, answer_key_main(sheet->tree, sheet->questions), 0, BASIS_TO_GAIN);
    const bool echo = rules_have_hints(sheet->tree->rules);
    result_set_verdict(
        result, VERDICT_WA,
        "The program answered no question. It must read them from standard input, and for \"%s\" "
        "print the line \"%s%s= %s\" on standard output.",
        strbuf_text(&question), echo ? strbuf_text(&question) : "", echo ? " " : "", strbuf_text(&answer));
}

void answer_sheet_report(const struct answer_sheet *sheet, struct result *result)
{
    if (sheet->texts.failed) {
        (void)result_no_memory(result);
        return;
    }
    struct marking marking = {.sheet = sheet, .value_basis = choose_value_basis(sheet)};
    cJSON *wrong = cJSON_CreateArray();
    mark(&marking, wrong, result);
    add_findings(&marking, wrong, result_findings(result));
    const size_t solved = marking.by_cause[ANSWER_FAULT_NONE];
    metrics_set(&result->metrics, METRIC_SOLVED_PERCENT, 100.0 * (double)solved / (double)sheet->count);
    write_summary(&marking, result);
    if (sheet->surplus)
        string_list_printf(
            &result->warnings,
            "%zu answer%s came after the last question or repeated another answer, and did not count.",
            sheet->surplus, text_plural(sheet->surplus));
    if (sheet->skipped && sheet->answered < sheet->count)
        string_list_printf(&result->warnings,
                           "Skipped %zu line%s not in the form of an answer. The last is \"%s\".",
                           sheet->skipped, text_plural(sheet->skipped), strbuf_text(&sheet->last_skipped));
    if (!sheet->answered)
        explain_no_answers(sheet, result);
    else if (!solved)
        result_set_verdict(result, VERDICT_WA, "None of the program's answers is right.");
}
