/* What each kind of job means to the store. `job` is a row of the queue. Only queue.c calls these. */
#pragma once

#include "judge/online/store/queue.h"

/* Adds the problem, the inputs and the kind's own keys. */
void job_describe(struct db *db, const cJSON *job, cJSON *order);

/* Once the job's row is deleted. False if the order has gone out of date, and the job must run again. */
bool job_store_outcome(struct db *db, const cJSON *job, const cJSON *outcome, const char *outputs);

/* Stores that the judge could not do it. */
void job_give_up(struct db *db, const cJSON *job, const char *cause);
/* Whether job_describe names this tree. It asks about that one alone: a tournament has a thousand. */
bool job_has_input(struct db *db, const cJSON *job, const char *tree);
