/* Which of a language's sources make up the program. */
#pragma once

#include "judge/language/imports.h"
#include "judge/result/result.h"

/*
 * Adds the paths to give to the language's build. For a language with an entry they are the file to start,
 * and then those that are imported. Where that is unclear it is false, with CE and what was found.
 * `start` is the path of the file that starts the program, or NULL to find it.
 */
bool sources_choose(const struct inventory *files, const struct language *language, const char *start,
                    struct string_list *sources, struct result *result);

/* After a failed build of `sources`: names those that were left out for having a second main(). */
void sources_warn_of_left_out(const struct inventory *files, const struct language *language,
                              const struct string_list *sources, struct result *result);

/* Writes the language's build command with these sources filled in. */
void sources_write_build(struct strbuf *out, const struct language *language,
                         const struct string_list *sources);
/* Writes a submission.json with one key. A message ends with it, so that it is easy to copy. */
void sources_write_settings(struct strbuf *out, const char *key, const char *value);

/* Adds a path so that no command takes it for an option. */
void sources_add_path(struct string_list *words, const char *path);

#define SETTINGS_ADVICE "add a submission.json such as"
