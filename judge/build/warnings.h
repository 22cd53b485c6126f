/* Warnings about a submission's files. None of them changes the verdict. */
#pragma once

#include "judge/language/inventory.h"
#include "judge/result/result.h"

/* For a build of loose sources: a file named like a build system's, such as MakeFile or src/Makefile. */
void warn_of_unused_system(const struct inventory *files, const struct languages *languages,
                           struct result *result);

/* After the build: code that a compiler reads otherwise than its author did. */
void warn_of_misread_code(const struct inventory *files, struct result *result);
