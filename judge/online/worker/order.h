/*
 * What passes between the queue and a worker. Both are JSON, and name files only by hash.
 *
 * An order has "format", "id", "lease", "lease_seconds", "kind", "problem" (a name) and "inputs": a list of
 * {"folder", "tree"} to lay out in the job's folder. The problem's own is problem/NAME.
 *
 *     kind            inputs beside the problem  other keys             outcome
 *     grade, rejudge  submission                 name, seed, days_late  result
 *     check           source                     shipped                report; description if it passed
 *     tournament      entries/N, or earlier      system, seed, entries  parts and games; or at the end
 *                                                                       standings, matches, spans, results
 *     tables          entries/N                  tables
 *
 * An order for one submission has its "overrides", or null. Those of a tournament have "entrant_overrides",
 * which maps entrants' numbers to theirs.
 *
 * For any kind, the outcome {"lacks": WHAT} turns the job down: see store/queue.h.
 *
 * An order has "reference_speed" where limits are scaled. An outcome also has "files": the tree of what the
 * job wrote. For a check that is the problem's folder. store/rounds.h tells how a tournament's jobs follow
 * each other; "earlier" has the files of those before.
 */
#pragma once

#include <stdint.h>

enum {
    ORDER_FORMAT = 2,
    ORDER_PART_LIMIT = 64, /* of one round of a tournament */
};

enum job_kind {
    JOB_GRADE,
    JOB_REJUDGE,
    JOB_CHECK,
    JOB_TOURNAMENT,
    JOB_BATCHES,
};

extern const char *const job_kind_names[]; /* ends with NULL */

/* An order's "id" and "lease": the right to renew or finish that job. */
struct ticket {
    int64_t job, lease;
};
