/*
 * Builds code that only an older GCC accepts. Each GCC's standard headers include fewer of each other, so
 * uint32_t without <cstdint> works in GCC 12 and not in 13. GCC 14 also made errors of some warnings about C.
 *
 * A build that failed in this way is tried again, with a header of the judge's in front of every source. A
 * build that passes never sees that header, whose names could clash with the program's own.
 *
 * A makefile may also call its compiler by a version that the machine lacks, such as g++-7. That build is
 * tried again with the machine's own GCC under that name.
 */
#pragma once

#include "judge/support/string_list.h"

enum {
    OLD_COMPILER_LEVELS = 2 /* the first adds few names, and the second adds all that GCC has dropped */
};

/* How a build differs from the plain one. Zeroed for none. */
struct old_compiler {
    char version[8]; /* the N for which gcc-N and g++-N run the machine's GCC; or empty */
    int level;       /* of the header, from 1; or 0 */
};

/* Sets `version` if a failed build's output says that gcc-N or g++-N was not found. */
bool old_compiler_find_version(struct old_compiler *compiler, const char *output);

/* Whether a failed build's output has an error that the header could cure. It only saves a useless build. */
bool old_compiler_may_help(const char *output);

/* Of two failed builds, the one with fewer errors is nearer to the student's own mistake. */
size_t old_compiler_count_errors(const char *output);

/* Adds the words that go before a build's command. */
void old_compiler_add_command(struct string_list *command, const struct old_compiler *compiler);
