/*
 * The id that a PostgreSQL database shares with its data folder. It is no part of the schema, or of a backup.
 */
#pragma once

#include "judge/online/store/db.h"

/* These are for a transaction of db_begin. The row is {"id"}, or NULL while the database holds no judge. */
cJSON *identity_get(struct db *db);
void identity_set(struct db *db, const char *id);
