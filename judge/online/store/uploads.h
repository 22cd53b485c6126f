/* Who uploaded which stored file, and which files must stay. A hash alone gives nobody another's file. */
#pragma once

#include "judge/online/store/db.h"

/* Store the file before the commit. */
void upload_add(struct db *db, int64_t user, const char *hash, uint64_t size);
/* Starts its day again, if the user has uploaded it and nothing has used it. Lock the user first. */
void upload_renew(struct db *db, int64_t user, const char *hash);
/* -1 if this user has not uploaded it. */
int64_t upload_size(struct db *db, int64_t user, const char *hash);
int64_t uploads_total(struct db *db, int64_t user);

/* Keeps a tree and its files for good. With a `user`, false if one is not, or no longer, their upload. */
bool files_keep(struct db *db, int64_t user, const char *tree, const cJSON *files);

/*
 * Forgets some uploads from before this moment that nothing has used, and returns a {"hash"} for each file
 * that nobody now needs. It is for a transaction of db_begin; remove those files after the commit.
 */
cJSON *uploads_sweep(struct db *db, int64_t before);
