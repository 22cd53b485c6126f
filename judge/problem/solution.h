/* An author's example submission: PROBLEM/solutions/NAME, with a solution.json that says what it must get. */
#pragma once

#include "judge/support/string_list.h"

enum {
    SOLUTION_FORMAT = 1,
    SOLUTION_TEXT_SIZE = 256,
};

/* The name that the trained weights have in a solution's folder. */
#define SOLUTION_WEIGHTS_FILE "weights.bin"

/* As the options of `tilejudge train`, from seed 1. Zeroed first, so equal recipes have equal bytes. */
struct weights_recipe {
    char network[SOLUTION_TEXT_SIZE + 64]; /* empty if the solution needs no weights */
    int games, fold;                       /* `fold` is a face, or 0 */
    float rate, lambda;
    int hint, coherence;
};

struct solution {
    char verdict[8];
    double min_grade, max_grade;
    char says[SOLUTION_TEXT_SIZE];    /* words that the result's message must have; may be empty */
    char agent[SOLUTION_TEXT_SIZE];   /* a built-in agent that replaces all its files; or empty */
    char starter[SOLUTION_TEXT_SIZE]; /* the language of a starter that is copied in first; or empty */
    struct weights_recipe weights;
    struct string_list include; /* absolute paths of folders and files to copy in before its own files */
};

/*
 * Whether the folder is in a problem's `solutions` and has a solution.json. Only that location marks the file
 * as an author's. A student can imitate it, so never call this on a folder inside a submission.
 */
bool solution_is_at(const char *folder);

/* Into a zeroed one. Call solution_free either way. */
bool solution_load(const char *folder, struct solution *solution, struct error *error);
void solution_free(struct solution *solution);
