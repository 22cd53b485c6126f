/* Tells when the files of a problem's own checker have changed, and so its results are out of date. */
#pragma once

#include "judge/problem/problem.h"
#include "judge/support/hash.h"

/* Of its hidden and public folders; "" for a kind that has none. Fails past the limits of bundle.h. */
bool checker_hash(const struct problem *problem, struct hash *hash, struct error *error);
