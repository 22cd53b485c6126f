/*
 * A tournament's entries, and what their submissions earned without it.
 *
 * Each student enters one accepted submission. Where the last counts, it is the last. Where the best counts,
 * it is the one whose own grade is best; of equals, the least late, and then the last. A grade from an
 * earlier tournament plays no part in that choice.
 */
#pragma once

#include "judge/online/home.h"
#include "judge/online/store/events.h"

/* The API's Entries, by login. NULL after an error. */
cJSON *entries_choose(const struct home *home, struct db *db, int64_t problem, struct error *error);

/* In the caller's transaction: the tournament's grades replace those of any other, for its entrants. */
bool entries_apply_grades(const struct home *home, struct db *db, int64_t tournament, struct event event,
                          struct error *error);
/* The same: each submission that has this tournament's grade gets its own back. */
bool entries_withdraw_grades(const struct home *home, struct db *db, int64_t tournament, struct event event,
                             struct error *error);
