/* Who uploaded which stored file, and which files must stay. A hash alone gives nobody another's file. */
#pragma once

#include "judge/online/store/db.h"

/* Store the file after this and before the commit: until then no sweep can remove it. */
void upload_add(struct db *db, int64_t user, const char *hash, uint64_t size);
/* -1 if this user has not uploaded it. */
int64_t upload_size(struct db *db, int64_t user, const char *hash);
int64_t uploads_total(struct db *db, int64_t user);

/* Keeps a tree and its files for good. With a `user`, false if one is not, or no longer, their upload. */
bool files_keep(struct db *db, int64_t user, const char *tree, const cJSON *files);

/*
 * Forgets some uploads from before this moment that nothing has used, and returns a {"hash"} for each file
 * that nobody now needs. It is for a transaction of db_begin; remove those files before the commit.
 */
cJSON *uploads_sweep(struct db *db, int64_t before);
