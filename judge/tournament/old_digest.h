/* The digest that the first release stored for an entry. It serves only to migrate that release's folders. */
#pragma once

#include "validator/support/strbuf.h"

/*
 * Adds the digest of a file or folder: 64 digits, where submission_hash has 32. If it equals the stored one,
 * the entry is unchanged, and its submission_hash can be stored instead. It stops after `limit` bytes, which
 * was twice the problem's largest submission_mb. With `skip_clutter`, it is the digest from before any
 * clutter appeared.
 */
bool old_digest(struct strbuf *out, const char *path, double limit, bool skip_clutter, struct error *error);
