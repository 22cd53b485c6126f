/* The course's questions and answers, as lines of text. docs/kinds.md has the format. */
#pragma once

#include "judge/agents/solver/solver_state.h"
#include "validator/support/strbuf.h"

enum {
    QUESTION_LINE_LIMIT = 1024, /* bytes in a question or an answer */
    ANSWER_VALUES = 3,
};

/* As it is written, so it may hold numbers that are no tile. What the rules do not use is 0. */
struct question {
    uint32_t cell[SOLVER_CELLS]; /* indices; in Threes!, faces */
    uint32_t hint;
    bool after; /* about an afterstate */
};

/* `line` has no line end. An error says what is wrong and gives an example. */
bool question_parse(const struct rules *rules, const char *line, struct question *question,
                    struct error *error);
void question_write(struct strbuf *out, const struct rules *rules, const struct question *question);
bool question_equal(const struct question *a, const struct question *b);

struct question question_about(const struct rules *rules, const struct solver_state *state);
/* Sets the cells and the hint of a state, and zeroes the rest. False if a number is no tile or hint. */
bool question_to_state(const struct rules *rules, const struct question *question,
                       struct solver_state *state);

struct answer {
    bool echoes; /* it repeats a question */
    struct question question;
    const char *text; /* what follows the "=", within the line */
    int count;        /* 0 unless the text is one to three finite numbers */
    double value[ANSWER_VALUES];
};

/* False for a line that is no answer, such as a banner. An answer is "=", after nothing or a question, and
 * then no other "=". */
bool answer_parse(const struct rules *rules, const char *line, struct answer *answer);

/* Cuts bytes into lines as they arrive. Zeroed at the start. */
struct line_cutter {
    char line[QUESTION_LINE_LIMIT + 1]; /* with "?" for a NUL */
    size_t length;
    bool too_long; /* `line` is only its start */
    bool complete;
};

/*
 * Uses up bytes until a line is complete, and is then true; false once all are used. Call it with `last` at
 * the end of the input, for a line with no newline.
 */
bool line_cutter_next(struct line_cutter *cutter, const char **bytes, size_t *length, bool last);
