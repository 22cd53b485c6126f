/* A problem's include/LANGUAGE/ folders. overlay.h lays them over submissions. */
#pragma once

#include "judge/language/language.h"
#include "judge/problem/problem.h"
#include "judge/submission/bundle.h"
#include "judge/support/hash.h"

#define INCLUDE_FOLDER "include"

bool include_exists(const struct problem *problem, const char *language);

/* Adds the language's files, if it has any. They replace the bundle's files of the same path. */
bool include_read(const struct problem *problem, const char *language, struct bundle *bundle,
                  struct error *error);

/* Of every language's files; "" if there are none. When it changes, submissions may run differently. */
bool include_hash(const struct problem *problem, struct hash *hash, struct error *error);

/* For `problem check`: fails if a folder cannot be read, and warns of whatever no submission would get. */
bool include_check(const struct problem *problem, const struct languages *languages,
                   struct string_list *warnings, struct error *error);
