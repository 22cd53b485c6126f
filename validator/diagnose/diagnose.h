/*
 * Names the bug behind a log's faults. A log has no boards, so the first illegal move often comes long after
 * the bug; but under the right mistake the faulty games replay to their ends, and the valid ones still do.
 */
#pragma once

#include "validator/diagnose/sample.h"
#include "validator/replay/replay.h"
#include "validator/support/strbuf.h"

struct symptoms {
    struct replay_options options;
    struct sample faulty; /* but not for their syntax */
    struct sample valid;
    double faulty_share; /* of all games */
};

/*
 * Adds the diagnosis: one mistake, or failing that a pair of which one is about the bag or the cap. It adds
 * nothing if none fits, if several do, or if the fit could be luck.
 */
void diagnose(const struct symptoms *symptoms, struct strbuf *out);

/* A diagnosis is advice, and then how many games it explains. Equal mistakes have equal advice. */
size_t diagnosis_advice_length(const char *diagnosis);
