/* Builds a file into the program. */
#pragma once

/*
 * Gives `name`, the file's bytes and a NUL, and `name_end`, which points at that NUL. The path starts at the
 * project's root. Write it alone on one line: embed.sh finds it by that, and writes the definitions.
 */
#define EMBED_FILE(name, path) extern const char(name)[], *const name##_end /* NOLINT */
