/*
 * The one list of what tools leave among a student's files: shell patterns for the name of a file or folder,
 * with a space between them. It is a string so that the site can give it to the browser's file picker.
 */
#pragma once

#define CLUTTER_PATTERNS                                                                                     \
    "__MACOSX .DS_Store ._* *.dSYM Thumbs.db .git .hg .svn .idea .vs .vscode .venv venv site-packages "      \
    "__pycache__ .mypy_cache .pytest_cache .ipynb_checkpoints node_modules CMakeFiles CMakeCache.txt "       \
    "cmake-build-* cmake-output .#*"
