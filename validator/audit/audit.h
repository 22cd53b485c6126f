/*
 * Tests a legal log's randomness against the exact odds of its rules. What an adversary chose is not tested.
 */
#pragma once

#include "validator/audit/repeats.h"

#define AUDIT_THRESHOLD 1e-6 /* the most that an honest log is suspected, by all tests together */

static inline bool audit_applies(const struct rules *rules)
{
    return rules->spec.chooser != CHOOSER_ADVERSARY;
}

/* Lists the tests whose p is at most `threshold`. Reorders the fingerprints. */
bool audit_run(struct tally *tally, fingerprint *fingerprints, size_t count, double threshold,
               struct findings *findings, struct error *error);
