/* One run of a submission against one checker, and whose fault a failure is. */
#pragma once

#include "judge/kinds/checker/checker_program.h"

/*
 * The first that applies gives the verdict: the judge's failure, the submission's own (RTE, TLE, MLE, OLE or
 * SV), the checker's failure (JE), and what the checker says. With the hidden checker, the result gets none
 * of the submission's error output, into which it could copy what it was sent.
 */
void interaction_run(const struct grading *grading, const struct program *program,
                     const struct checker_program *checker, struct result *result);

/* Only starts the submission and sends it nothing. That shows an error such as a missing module. */
void interaction_start_alone(const struct program *program, struct result *result);
