#include "judge/agents/solver/question.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\r");
}

/* A number too large to hold is no tile either way, so it saturates. */
static bool read_number(const char **cursor, uint32_t *number)
{
    const char *at = skip_space(*cursor);
    if (!isdigit((unsigned char)*at))
        return false;
    uint64_t value = 0;
    for (; isdigit((unsigned char)*at); at++) {
        value = 10 * value + (*at - '0');
        value = value > UINT32_MAX ? UINT32_MAX : value;
    }
    *number = value;
    *cursor = at;
    return true;
}

/* Returns NULL, or what was expected where it leaves the cursor. */
static const char *read_question(const struct rules *rules, const char **cursor, struct question *question)
{
    *cursor = skip_space(*cursor);
    const int letter = tolower((unsigned char)**cursor);
    *question = (struct question){.after = letter == 'a'};
    if (letter != 'a' && letter != 'b')
        return "\"b\" for a state or \"a\" for an afterstate";
    ++*cursor;
    for (int cell = 0; cell < rules->cells; cell++)
        if (!read_number(cursor, &question->cell[cell]))
            return "a whole number for each cell";
    *cursor = skip_space(*cursor);
    if (!rules_have_hints(rules))
        return NULL;
    if (**cursor != '+')
        return "\"+\" and the hint";
    ++*cursor;
    return read_number(cursor, &question->hint) ? NULL : "the hint";
}

bool question_parse(const struct rules *rules, const char *line, struct question *question,
                    struct error *error)
{
    const char *expected = read_question(rules, &line, question);
    line = skip_space(line);
    if (!expected && !*line)
        return true;
    AUTO_STRBUF struct strbuf example = {0};
    question_write(&example, rules, &(struct question){.cell = {1, 2}, .hint = 3});
    const char *quote = *line ? "\"" : "";
    return error_set(error, "expected %s, but found %s%.*s%s; a question looks like \"%s\"",
                     expected ? expected : "the end of the line", quote, *line ? (int)strnlen(line, 40) : 7,
                     *line ? line : "nothing", quote, strbuf_text(&example));
}

void question_write(struct strbuf *out, const struct rules *rules, const struct question *question)
{
    strbuf_add_char(out, question->after ? 'a' : 'b');
    for (int cell = 0; cell < rules->cells; cell++)
        strbuf_printf(out, " %" PRIu32, question->cell[cell]);
    if (rules_have_hints(rules))
        strbuf_printf(out, " +%" PRIu32, question->hint);
}

bool question_equal(const struct question *a, const struct question *b)
{
    return a->after == b->after && a->hint == b->hint && memcmp(a->cell, b->cell, sizeof a->cell) == 0;
}

struct question question_about(const struct rules *rules, const struct solver_state *state)
{
    struct question question = {.hint = state->hint, .after = state->landing != 0};
    for (int cell = 0; cell < rules->cells; cell++)
        question.cell[cell] =
            rules_have_hints(rules) ? rules_face(rules, state->cell[cell]) : state->cell[cell];
    return question;
}

bool question_to_state(const struct rules *rules, const struct question *question, struct solver_state *state)
{
    const enum game game = rules->spec.game;
    *state = (struct solver_state){.hint = question->hint};
    for (int cell = 0; cell < rules->cells; cell++) {
        const uint32_t number = question->cell[cell];
        const uint32_t tile = rules_have_hints(rules) ? (uint32_t)game_tile_of_face(game, number) : number;
        if (number && (!tile || tile > (uint32_t)game_top_tile(game)))
            return false;
        state->cell[cell] = tile;
    }
    return question->hint <= HINT_BONUS;
}

static int read_values(const char *text, double values[ANSWER_VALUES])
{
    int count = 0;
    for (char *end; *text; text = skip_space(end)) {
        const double value = strtod(text, &end);
        if (end == text || (*end && skip_space(end) == end) || !isfinite(value) || count == ANSWER_VALUES)
            return 0;
        values[count++] = value;
    }
    return count;
}

bool answer_parse(const struct rules *rules, const char *line, struct answer *answer)
{
    line = skip_space(line);
    *answer = (struct answer){.echoes = *line != '='};
    if (answer->echoes && read_question(rules, &line, &answer->question))
        return false;
    line = skip_space(line);
    if (*line != '=' || strchr(line + 1, '='))
        return false;
    answer->text = skip_space(line + 1);
    answer->count = read_values(answer->text, answer->value);
    return true;
}

bool line_cutter_next(struct line_cutter *cutter, const char **bytes, size_t *length, bool last)
{
    if (cutter->complete) {
        cutter->length = 0;
        cutter->too_long = cutter->complete = false;
    }
    while (*length && !cutter->complete) {
        const char byte = *(*bytes)++;
        --*length;
        if (byte == '\n')
            cutter->complete = true;
        else if (cutter->length == QUESTION_LINE_LIMIT)
            cutter->too_long = true;
        else
            cutter->line[cutter->length++] = byte ? byte : '?';
    }
    cutter->complete |= last && cutter->length;
    while (cutter->complete && cutter->length && cutter->line[cutter->length - 1] == '\r')
        cutter->length--;
    cutter->line[cutter->length] = '\0';
    return cutter->complete;
}
