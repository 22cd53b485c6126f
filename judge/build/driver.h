/*
 * A driver is a main program that the judge supplies around a student's function. A kind names its driver in
 * its traits, and overlay.h does the rest: it chooses the language, finds the student's file, adds the
 * driver's files, and builds and starts them in place of the student's own main program.
 *
 * The driver shares a process with the student's code. So it only passes questions and answers: it must hold
 * no secret, and the judge must believe nothing that it says.
 */
#pragma once

#include "judge/problem/problem.h"
#include "judge/submission/bundle.h"

#define DRIVER_PREFIX "tilejudge_"

struct driver {
    /*
     * The name, with no extension, of the file that has the function in this language, such as "agent". NULL
     * if the problem takes no function in it. If that is so in every language, it takes whole programs.
     */
    const char *(*module)(const struct problem *problem, const char *language);
    /*
     * Adds its files to an empty bundle, the main program first. Their names start with DRIVER_PREFIX, or in
     * Java with "Tilejudge". `path` is the file that has the function, such as "src/agent.cpp".
     * It has the module's name, except in Java, where a file must keep the name of its class.
     *
     * In Python, give the main program a line "import MODULE", so that the build checks that file's syntax.
     * In C and C++, a file that the driver names in an #include is not compiled a second time.
     */
    bool (*write)(const struct problem *problem, const char *language, const char *path, struct bundle *files,
                  struct error *error);
    /* It puts `path` between quotes as it is. So a quote, a backslash or a line break in the path is CE. */
    bool needs_plain_path;
};
