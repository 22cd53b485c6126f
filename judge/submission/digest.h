/* Tells whether a submission is still what it was. */
#pragma once

#include "validator/support/strbuf.h"

/*
 * Adds a hash of the names and contents of a file or folder, wherever it lies. It follows no link inside a
 * folder, and stops after `limit` bytes, past which the submission is refused anyway.
 */
bool digest_submission(struct strbuf *out, const char *path, double limit, struct error *error);
