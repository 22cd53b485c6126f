/*
 * The Python package "tilejudge", which the judge itself gives to the submissions of a problem that lists it
 * in "packages". It is added once the submission's class is decided, so its library does not count as native
 * code. For any other problem, hidden_paths.h keeps installed copies out of sight.
 */
#pragma once

#include "judge/build/program.h"

#define PYTHON_PACKAGE "tilejudge"

/*
 * If the problem allows it in this language, which may be NULL: copies the package into the program's folder,
 * and sets PYTHONPATH.
 */
bool python_package_supply(const struct requirements *requirements, const struct language *language,
                           struct program *program, struct error *error);
