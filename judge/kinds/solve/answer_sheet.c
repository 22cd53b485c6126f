#include "judge/kinds/solve/answer_sheet.h"

enum {
    SEARCH_DISTANCE = 100, /* how far from its place an answer that repeats its question may be */
    TITLE_LIMIT = 100,
    QUOTE_LIMIT = 160,
};

bool answer_sheet_open(struct answer_sheet *sheet, const struct tree *tree, uint64_t seed, size_t count)
{
    sheet->tree = tree;
    sheet->count = count;
    sheet->questions = questions_generate(tree, seed, count);
    sheet->replies = calloc(count, sizeof *sheet->replies);
    return sheet->questions && sheet->replies;
}

void answer_sheet_close(struct answer_sheet *sheet)
{
    free(sheet->questions);
    free(sheet->replies);
    strbuf_free(&sheet->last_skipped);
    strbuf_free(&sheet->texts);
    strbuf_free(&sheet->kept);
}

static bool was_asked(const struct answer_sheet *sheet, size_t place, const struct question *question)
{
    return place < sheet->count && question_equal(&sheet->questions[place], question);
}

/*
 * The place of the question that an answer repeats, so that a line too few or too many does not spoil all
 * that follows: the nearest that is still open, or else one that is taken. SIZE_MAX if it was not asked
 * there.
 */
static size_t find_question(const struct answer_sheet *sheet, const struct question *question)
{
    size_t taken = SIZE_MAX;
    for (size_t distance = 0; distance <= SEARCH_DISTANCE; distance++) {
        const size_t places[] = {sheet->next + distance, sheet->next - distance};
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            if (!was_asked(sheet, places[i], question))
                continue;
            if (!sheet->replies[places[i]].quoted)
                return places[i];
            taken = places[i];
        }
    }
    return taken;
}

static void take_answer(struct answer_sheet *sheet, const char *line, const struct answer *answer)
{
    const size_t found = answer->echoes ? find_question(sheet, &answer->question) : SIZE_MAX;
    const bool quoted = found != SIZE_MAX, misquoted = answer->echoes && !quoted;
    const size_t place = quoted ? found : sheet->next;
    if (place == sheet->count || sheet->replies[place].quoted) {
        sheet->surplus++;
        return;
    }
    const struct question *question = &sheet->questions[place];
    struct reply *reply = &sheet->replies[place];
    sheet->timed += sheet->lines > sheet->titles;
    ++*(reply->given ? &sheet->surplus : &sheet->answered);
    *reply =
        (struct reply){.given = true, .quoted = quoted, .misquoted = misquoted, .text = sheet->texts.length};
    sheet->next = place < sheet->next ? sheet->next : place + 1;
    reply->answer_fault[BASIS_TO_GAIN] = answer_key_check(sheet->tree, question, answer, BASIS_TO_GAIN);
    reply->answer_fault[BASIS_FINAL] = answer_key_has_final(sheet->tree->rules)
                                           ? answer_key_check(sheet->tree, question, answer, BASIS_FINAL)
                                           : reply->answer_fault[BASIS_TO_GAIN];
    const char *text = misquoted ? line : answer->text;
    strbuf_add(&sheet->texts, text, strnlen(text, QUOTE_LIMIT));
    strbuf_add_char(&sheet->texts, '\0');
}

/*
 * A first line such as "= My solver" may be a title or a wrong answer. Only the number of lines tells, so
 * after one of them the answers are kept, to be marked again if there are too many.
 */
static void keep_line(struct answer_sheet *sheet, const char *line, const struct answer *answer)
{
    if (sheet->lines++ == sheet->titles && sheet->titles < TITLE_LIMIT && !answer->echoes && !answer->count)
        sheet->titles++;
    if (sheet->titles && sheet->lines <= sheet->count + 2 * TITLE_LIMIT) {
        strbuf_add_text(&sheet->kept, sheet->cutter.too_long ? "= (too long)" : line);
        strbuf_add_char(&sheet->kept, '\0');
    }
}

static void drop_titles(struct answer_sheet *sheet)
{
    if (!sheet->titles || sheet->lines <= sheet->count)
        return;
    sheet->texts.failed |= sheet->kept.failed;
    memset(sheet->replies, 0, sheet->count * sizeof *sheet->replies);
    sheet->next = sheet->answered = sheet->surplus = 0;
    const size_t extra = sheet->lines - sheet->count, dropped = extra < sheet->titles ? extra : sheet->titles;
    const size_t timed = sheet->timed;
    size_t number = 0;
    for (size_t at = 0; !sheet->kept.failed && at < sheet->kept.length;
         at += strlen(sheet->kept.data + at) + 1) {
        struct answer answer;
        if (number++ >= dropped && answer_parse(sheet->tree->rules, sheet->kept.data + at, &answer))
            take_answer(sheet, sheet->kept.data + at, &answer);
    }
    sheet->surplus += sheet->lines - number;
    sheet->timed = timed;
    sheet->titles = 0;
}

static void take_line(struct answer_sheet *sheet, const char *line)
{
    struct answer answer;
    if (answer_parse(sheet->tree->rules, line, &answer)) {
        answer.count = sheet->cutter.too_long ? 0 : answer.count;
        keep_line(sheet, line, &answer);
        take_answer(sheet, line, &answer);
    } else if (line[strspn(line, " \t")]) {
        sheet->skipped++;
        strbuf_set_length(&sheet->last_skipped, 0);
        strbuf_add(&sheet->last_skipped, line, strnlen(line, QUOTE_LIMIT));
    }
}

void answer_sheet_feed(struct answer_sheet *sheet, const char *bytes, size_t length, bool last)
{
    while (line_cutter_next(&sheet->cutter, &bytes, &length, last))
        take_line(sheet, sheet->cutter.line);
    if (last)
        drop_titles(sheet);
}
