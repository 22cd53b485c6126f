/* The one list of what tools leave among a student's files, such as .git and __MACOSX. */
#pragma once

#include "judge/support/string_list.h"

/*
 * Shell patterns for the name of a file or folder, with a space between them. It is a string so that the site
 * can give it to the browser's file picker.
 */
#define CLUTTER_PATTERNS                                                                                     \
    "__MACOSX .DS_Store ._* *.dSYM Thumbs.db .git .hg .svn .idea .vs .vscode .venv venv site-packages "      \
    "__pycache__ .mypy_cache .pytest_cache .ipynb_checkpoints node_modules CMakeFiles CMakeCache.txt "       \
    "cmake-build-* cmake-output .#*"

/* Whether a path is clutter, or is inside it. */
bool is_clutter(const char *name);
/* As listing_read_some, with is_clutter as `skip`. */
bool listing_read_without_clutter(int from, const char *path, size_t limit, struct string_list *names);
