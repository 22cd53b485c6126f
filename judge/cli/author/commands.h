/* The commands of this helper program. Each takes its own name as argv[0] and returns the exit status. */
#pragma once

#include "judge/submission/bundle.h"

int command_start(int argc, char **argv);
int command_problem_list(int argc, char **argv);
int command_problem_new(int argc, char **argv);
int command_problem_check(int argc, char **argv);
int command_problem_publish(int argc, char **argv);

/* Writes the files and lists them, followed by `advice` and a command line to run next. */
int write_and_list(const struct bundle *bundle, const char *folder, const char *advice,
                   const char *const *next, bool json);
