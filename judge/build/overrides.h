/*
 * Overrides let staff change how a submission is built and run, without changing its files. One student's
 * are an object with the keys of submission.json, and go in struct grading. A class's file maps ids to them.
 */
#pragma once

#include "judge/language/language.h"

/* Whether it is an object that would be a valid submission.json. The error names the key. */
bool overrides_check(const cJSON *overrides, const struct languages *languages, struct error *error);

/* Reads and checks a class's file. The caller deletes the result. */
cJSON *overrides_read_file(const char *path, const struct languages *languages, struct error *error);

/* Adds text for a hash, which does not depend on the order of the keys. NULL and {} add nothing. */
void overrides_write(struct strbuf *out, const cJSON *overrides);
