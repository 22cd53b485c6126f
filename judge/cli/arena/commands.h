/* The commands of this helper program. Each takes its own name as argv[0] and returns the exit status. */
#pragma once

#include "validator/support/error.h"

int command_arena_serve(int argc, char **argv);
int command_arena_connect(int argc, char **argv);
int command_arena_account(int argc, char **argv);

/*
 * A descriptor that becomes readable in place of SIGINT and SIGTERM, or -1. SIGPIPE is ignored from then on.
 */
int watch_for_stop(struct error *error);
