/*
 * A tournament under way. Its own job lists a round's tables in parts, and each part becomes a job of kind
 * "tables". The last of those to end queues the tournament's job again, until that one gives the standings.
 */
#pragma once

#include "judge/online/store/db.h"

/* `outcome` has "parts", and `outputs` may be NULL. */
void round_begin(struct db *db, int64_t tournament, const cJSON *outcome, const char *outputs);
/* Before the job is removed. */
void round_take_part(struct db *db, int64_t tournament, int64_t job, const char *outputs);
/* Drops the parts that are waiting. */
void round_abandon(struct db *db, int64_t tournament);

/* A job's part: {"tables", "entrants", "games"}. */
cJSON *round_part(struct db *db, int64_t job);
/* A {"tree"} for the outputs of each of the tournament's jobs so far. */
cJSON *rounds_outputs(struct db *db, int64_t tournament);
