/* What a log's faults have in common. These are observations, and name no cause. */
#pragma once

#include "validator/diagnose/sample.h"
#include "validator/support/strbuf.h"

/* Adds whole sentences, or nothing if all that the faults share could be chance. */
void pattern_describe(struct strbuf *out, const struct symptoms *symptoms);

/*
 * Adds a sentence with the simplest line that slid wrongly in these faulty games, if their boards show one.
 */
void pattern_add_wrong_line(struct strbuf *out, const struct symptoms *symptoms, uint64_t games);
