/*
 * A tournament under way. Its own job lists a round's match batches in parts, and each part becomes a job of
 * kind "tables". The last of those to end queues the tournament's job again, until that one gives the
 * standings.
 */
#pragma once

#include "judge/online/store/db.h"

/* `outcome` has "parts", and `outputs` may be NULL. */
void round_begin(struct db *db, int64_t tournament, const cJSON *outcome, const char *outputs);
/* Once the part's job is removed. A part is {"tables", "entrants", "games"}. */
void round_take_part(struct db *db, int64_t tournament, const cJSON *part, const char *outputs);
/* Drops the parts that are waiting. */
void round_abandon(struct db *db, int64_t tournament);

/* A {"tree"} for the outputs of each of the tournament's jobs so far. */
cJSON *rounds_outputs(struct db *db, int64_t tournament);
