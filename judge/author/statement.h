/*
 * A problem's statement, as students get it. A line that holds only {{points}} becomes a table of the rubric,
 * and one that holds only {{limits}} a table of the limits, so the tables always agree with the files.
 * In a problem with a "call", {{function}} describes the function in the same way. {{count}}, anywhere in a
 * line, is the number of games, questions, cases or boards.
 */
#pragma once

#include "judge/problem/problem.h"

#define STATEMENT_FILE "statement.md"

enum {
    STATEMENT_LIMIT = 1 << 20 /* bytes */
};

bool statement_exists(const struct problem *problem);
/* Adds it as Markdown in UTF-8, with its tables. */
bool statement_read(const struct problem *problem, struct strbuf *out, struct error *error);
