/*
 * The file and line at which a C or C++ program crashed. The judge builds it again with debug information and
 * a signal handler (assets/crash_handler.c), and runs it again. The code is the same, so it crashes in the
 * same way, which under a sanitizer it need not.
 */
#pragma once

#include "judge/build/program.h"

/*
 * Does nothing unless the result is RTE from a signal. It only adds to the message and the details, whatever
 * becomes of the second run. It replaces the program's executables, so close the program next.
 */
void crash_site_find(const struct grading *grading, const struct program *program, struct result *result);
