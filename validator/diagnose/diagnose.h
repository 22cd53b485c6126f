/*
 * Names the bugs behind a log's faults. Most logs have no boards, so the first illegal move often comes long
 * after the bug; but under the right mistakes the faulty games replay to their ends, and the valid ones still
 * do.
 */
#pragma once

#include "validator/diagnose/sample.h"
#include "validator/support/strbuf.h"

/*
 * Adds the mistakes of the catalogue that explain the faults or, if there are no faulty games, the lack of
 * chance. It adds none if none fits, if different ones do, or if the fit could be luck. Then `pattern` gets
 * what the faults have in common, if anything.
 */
void diagnose(const struct symptoms *symptoms, struct strbuf *diagnosis, struct strbuf *pattern);

/* A diagnosis is advice, and then the evidence for it. Equal mistakes have equal advice. */
size_t diagnosis_advice_length(const char *diagnosis);

/* How well a rule set accounts for some games, if their program may have known mistakes. */
struct account {
    size_t games; /* that are valid or explained */
    int bugs;
    double surprise; /* of their new tiles, in bits for each game */
};

struct account diagnose_account(const struct symptoms *symptoms);
