/* The answer sheet of a `solve` problem: what a program printed, matched to the questions and marked. */
#pragma once

#include "judge/agents/solver/question_generator.h"
#include "judge/result/result.h"

struct reply {
    bool given;
    bool quoted;                       /* it repeats its question, and so no later line replaces it */
    bool misquoted;                    /* it repeats a question that was not asked there */
    uint8_t answer_fault[VALUE_BASES]; /* enum answer_fault */
    size_t text;                       /* where its line starts in the sheet's `texts` */
};

struct answer_sheet {
    const struct tree *tree;
    size_t count;
    struct question *questions;
    struct reply *replies;
    size_t next;        /* the question that the next answer is for */
    size_t answered;    /* questions that have an answer */
    size_t surplus;     /* answers after the last, and second answers to one question */
    size_t skipped;     /* lines that are no answer, blank ones aside */
    size_t lines;       /* in the form of an answer */
    size_t titles;      /* of those, the first few, which have no values and may be no answers */
    size_t timed;       /* rises with each line that is marked, those aside */
    struct strbuf kept; /* all of those lines, if there are titles; each ends with a NUL */
    struct strbuf last_skipped;
    struct strbuf texts;
    struct line_cutter cutter;
};

#define AUTO_ANSWER_SHEET AUTO(answer_sheet_close)

/* Draws the questions into a zeroed sheet. False if memory ran out. Call answer_sheet_close either way. */
bool answer_sheet_open(struct answer_sheet *sheet, const struct tree *tree, uint64_t seed, size_t count);
void answer_sheet_close(struct answer_sheet *sheet);

/* Takes the program's output in pieces of any size. Call it with `last` once the output has ended. */
void answer_sheet_feed(struct answer_sheet *sheet, const char *bytes, size_t length, bool last);

/* Sets solved_percent, the summary, the wrong answers and the findings; or WA, if no answer is right. */
void answer_sheet_report(const struct answer_sheet *sheet, struct result *result);
