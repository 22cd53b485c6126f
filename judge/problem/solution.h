/* An author's example submission: PROBLEM/solutions/NAME, with a solution.json that says what it must get. */
#pragma once

#include "judge/support/string_list.h"

enum {
    SOLUTION_FORMAT = 1,
    SOLUTION_TEXT_SIZE = 256,
};

/* What a solution finds its trained weights as. */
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
    char agent[SOLUTION_TEXT_SIZE];   /* a built-in agent that stands for all its files; or empty */
    char starter[SOLUTION_TEXT_SIZE]; /* the language of a starter that lies under all else; or empty */
    struct weights_recipe weights;
    struct string_list include; /* absolute paths of folders and files that are laid under its own files */
};

/*
 * Whether the folder lies in a problem's `solutions` and has a solution.json. Only the place makes that file
 * an author's, and a submission can hold such a place: ask this of no folder inside one.
 */
bool solution_is_at(const char *folder);

/* Into a zeroed one. Call solution_free either way. */
bool solution_load(const char *folder, struct solution *solution, struct error *error);
void solution_free(struct solution *solution);
