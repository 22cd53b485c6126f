/* Which of a language's sources make up the program. */
#pragma once

#include "judge/build/imports.h"
#include "judge/result/result.h"

/*
 * Adds the paths to give to the language's build. For a language with an entry they are the file to start,
 * and then those that are imported. Where that is unclear it is false, with CE and what was found.
 */
bool sources_choose(const struct inventory *files, const struct language *language,
                    struct string_list *sources, struct result *result);

/*
 * For a language with no entry, replaces them with a wider choice: also the sources whose main() is in a
 * comment or under a condition, and those that only a test includes. False if that choice is unclear.
 */
bool sources_choose_wide(const struct inventory *files, const struct language *language,
                         struct string_list *sources);

/* Adds a path so that no command takes it for an option. */
void sources_add_path(struct string_list *words, const char *path);

#define SETTINGS_ADVICE "add a submission.json such as"
