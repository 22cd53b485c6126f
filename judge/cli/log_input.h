/* What the commands that read a log have in common. */
#pragma once

#include "validator/support/error.h"

/* Opens the log to read; "-" is standard input. Returns a descriptor to close, or -1. */
int log_input_open(const char *path, struct error *error);
