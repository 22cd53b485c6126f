/* An author's example submission: PROBLEM/solutions/NAME, with a solution.json that says what it must get. */
#pragma once

#include "judge/problem/words.h"

enum {
    SOLUTION_FORMAT = 1
};

struct solution {
    char verdict[8];
    double min_grade, max_grade;
    struct words include; /* absolute paths of folders and files that are laid under its own files */
};

/*
 * Whether the folder lies in a problem's `solutions` and has a solution.json. Only the place makes that file
 * an author's: in a student's submission it means nothing, so "include" cannot reach the judge's files.
 */
bool solution_is_at(const char *folder);

/* Into a zeroed one. Call solution_free either way. */
bool solution_load(const char *folder, struct solution *solution, struct error *error);
void solution_free(struct solution *solution);
