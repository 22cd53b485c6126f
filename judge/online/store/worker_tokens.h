/* Workers' tokens. They belong to no account, and open only the routes of jobs. */
#pragma once

#include "judge/online/secrets.h"
#include "judge/online/store/db.h"

/* False if the name is taken. */
bool worker_token_add(struct db *db, const char *name, struct secret *token);
bool worker_token_remove(struct db *db, const char *name);
/* {"id", "name"}, if it is good. */
cJSON *worker_token_find(struct db *db, const char *token);
/* {"name", "created_at", "jobs"} for each, the last being those that its workers now hold. */
cJSON *worker_tokens_list(struct db *db);
