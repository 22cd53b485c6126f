/* The author's checker as a program: where its files are, how it is built, and what it reports. */
#pragma once

#include "judge/build/program.h"

#define HIDDEN_CHECKER "checker"
#define PUBLIC_CHECKER "public-checker"

/* Zeroed when empty. It points into itself, so it must not be copied. */
struct checker_program {
    const char *name;       /* HIDDEN_CHECKER or PUBLIC_CHECKER */
    struct problem problem; /* what it is built for: its own limits, and no included files or arguments */
    struct program *program;
};

#define AUTO_CHECKER_PROGRAM AUTO(checker_program_close)

bool checker_program_exists(const struct problem *problem, const char *name);

/* The hidden checker is built from the public one's files with its own laid over them. False with JE. */
bool checker_program_build(struct checker_program *checker, const struct grading *grading, const char *name,
                           struct result *result);
void checker_program_close(struct checker_program *checker);

/*
 * Takes the verdict, message, details and metrics of a checker that has ended. False with JE if it failed.
 * Only then does anything else of the checker reach the result, and result_for_student hides that.
 */
bool checker_program_read(const struct checker_program *checker, struct box *box,
                          const struct metric_declarations *declared, struct result *result);
