#include "judge/grading/solve_sheet.h"

enum {
    LOOK_AHEAD = 100, /* questions that a program may pass over in a row */
    QUOTE_LIMIT = 160,
};

bool sheet_open(struct sheet *sheet, const struct tree *tree, uint64_t seed, size_t count)
{
    sheet->tree = tree;
    sheet->count = count;
    sheet->questions = quiz_draw(tree, seed, count);
    sheet->replies = calloc(count, sizeof *sheet->replies);
    return sheet->questions && sheet->replies;
}

void sheet_close(struct sheet *sheet)
{
    free(sheet->questions);
    free(sheet->replies);
    strbuf_free(&sheet->last_skipped);
    strbuf_free(&sheet->texts);
}

/* An answer that repeats a later question is for that one, so one gap does not spoil all that follows. */
static bool seek_question(struct sheet *sheet, const struct question *question)
{
    for (size_t i = sheet->next; i < sheet->count && i <= sheet->next + LOOK_AHEAD; i++) {
        if (question_equal(&sheet->questions[i], question)) {
            sheet->next = i;
            return true;
        }
    }
    return false;
}

static void take_answer(struct sheet *sheet, const char *line, const struct answer *answer)
{
    const bool misquoted = answer->echoes && !seek_question(sheet, &answer->question);
    const struct question *question = &sheet->questions[sheet->next];
    struct reply *reply = &sheet->replies[sheet->next++];
    *reply = (struct reply){.given = true, .misquoted = misquoted, .text = sheet->texts.length};
    sheet->answered++;
    reply->flaw[RECKON_TO_GAIN] = truth_check(sheet->tree, question, answer, RECKON_TO_GAIN);
    reply->flaw[RECKON_FINAL] = truth_has_final(sheet->tree->rules)
                                    ? truth_check(sheet->tree, question, answer, RECKON_FINAL)
                                    : reply->flaw[RECKON_TO_GAIN];
    const char *text = misquoted ? line : answer->text;
    strbuf_add(&sheet->texts, text, strnlen(text, QUOTE_LIMIT));
    strbuf_add_char(&sheet->texts, '\0');
}

static void take_line(struct sheet *sheet, const char *line)
{
    struct answer answer;
    if (answer_parse(sheet->tree->rules, line, &answer)) {
        answer.count = sheet->cutter.too_long ? 0 : answer.count;
        if (sheet->next < sheet->count)
            take_answer(sheet, line, &answer);
        else
            sheet->surplus++;
    } else if (line[strspn(line, " \t")]) {
        sheet->skipped++;
        strbuf_set_length(&sheet->last_skipped, 0);
        strbuf_add(&sheet->last_skipped, line, strnlen(line, QUOTE_LIMIT));
    }
}

void sheet_take(struct sheet *sheet, const char *bytes, size_t length, bool last)
{
    while (line_cutter_next(&sheet->cutter, &bytes, &length, last))
        take_line(sheet, sheet->cutter.line);
}
