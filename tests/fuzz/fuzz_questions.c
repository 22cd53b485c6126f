/*
 * Any bytes, as questions and as a program's output. A question that is read is written so that
 * it reads the same, the solver's answer to it is right, and a sheet does not depend on how the
 * output was cut into pieces.
 */
#include "judge/kinds/solve/answer_sheet.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    QUESTIONS = 12
};

/* On 2x2, so that the trees take no time. */
static const struct tree *small_tree(size_t turn)
{
    static const char *const bases[] = {"2584-2x3", "threes-2x3"};
    static struct tree *trees[COUNT_OF(bases)];
    struct tree **tree = &trees[turn % COUNT_OF(bases)];
    if (!*tree) {
        struct error error;
        struct rule_spec spec = *rules_find_builtin(bases[turn % COUNT_OF(bases)], &error);
        spec.columns = 2;
        *tree = tree_solve(rules_new(&spec, &error), &error);
    }
    return *tree;
}

static void try_question(const struct tree *tree, const char *line)
{
    struct question question;
    struct error error;
    if (!question_parse(tree->rules, line, &question, &error))
        return;
    AUTO_STRBUF struct strbuf text = {0};
    question_write(&text, tree->rules, &question);
    strbuf_add_text(&text, " = ");
    answer_key_write(&text, tree, answer_key_main(tree, &question), 0, BASIS_TO_GAIN);
    struct answer answer;
    if (!answer_parse(tree->rules, strbuf_text(&text), &answer) ||
        !question_equal(&answer.question, &question) ||
        answer_key_check(tree, &question, &answer, BASIS_TO_GAIN) != ANSWER_FAULT_NONE)
        abort();
}

static void mark(const struct tree *tree, const char *bytes, size_t size, size_t piece, struct strbuf *out)
{
    AUTO_ANSWER_SHEET struct answer_sheet sheet = {0};
    AUTO_RESULT struct result result = {0};
    if (!answer_sheet_open(&sheet, tree, 1, QUESTIONS))
        abort();
    for (size_t at = 0; at < size; at += piece)
        answer_sheet_feed(&sheet, bytes + at, piece < size - at ? piece : size - at, false);
    answer_sheet_feed(&sheet, "", 0, true);
    answer_sheet_report(&sheet, &result);
    if (result.verdict == VERDICT_JE || sheet.answered > QUESTIONS)
        abort();
    result_write(out, &result, false);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t turn = 0; turn < 2; turn++) {
        const struct tree *tree = small_tree(turn);
        const char *bytes = (const char *)data;
        struct line_cutter cutter = {0};
        for (size_t left = size; line_cutter_next(&cutter, &bytes, &left, true);)
            try_question(tree, cutter.line);
        AUTO_STRBUF struct strbuf whole = {0}, pieces = {0};
        mark(tree, (const char *)data, size, size, &whole);
        mark(tree, (const char *)data, size, 1 + size % 7, &pieces);
        if (strcmp(strbuf_text(&whole), strbuf_text(&pieces)) != 0 || strchr(strbuf_text(&whole), '\033'))
            abort();
    }
    return 0;
}
