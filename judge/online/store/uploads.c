#include "judge/online/store/uploads.h"

#include <string.h>

#include "judge/online/clock.h"

void upload_add(struct db *db, int64_t user, const char *hash, uint64_t size)
{
    db_run(db,
           "INSERT INTO uploads (user_id, hash, size, created_at) VALUES ($1, $2, $3, $4) "
           "ON CONFLICT (user_id, hash) DO UPDATE SET created_at = $4",
           user, hash, size, clock_now());
}

void upload_renew(struct db *db, int64_t user, const char *hash)
{
    db_run(db, "UPDATE uploads SET created_at = $3 WHERE user_id = $1 AND hash = $2 AND used = 0", user, hash,
           clock_now());
}

int64_t upload_size(struct db *db, int64_t user, const char *hash)
{
    return db_int(db, "SELECT size + 1 FROM uploads WHERE user_id = $1 AND hash = $2", user, hash) - 1;
}

int64_t uploads_total(struct db *db, int64_t user)
{
    /* A file takes a block of the disk, however small it is. */
    return db_int(db, "SELECT CAST(SUM(size + 4096) AS BIGINT) FROM uploads WHERE user_id = $1", user);
}

static int compare_hashes(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

bool files_keep(struct db *db, int64_t user, const char *tree, const cJSON *files)
{
    AUTO_FREE const char **hashes = calloc(cJSON_GetArraySize(files) + 1, sizeof *hashes);
    if (!hashes) {
        db_fail(db, DB_FAILED, "out of memory");
        return false;
    }
    size_t count = 0;
    hashes[count++] = tree;
    FOREACH_ROW (file, files) {
        const char *hash = hashes[count++] = row_text(file, "hash") ?: "";
        if (user && !db_run(db, "UPDATE uploads SET used = 1 WHERE user_id = $1 AND hash = $2", user, hash))
            return false;
    }
    qsort(hashes, count, sizeof *hashes, compare_hashes);
    for (size_t i = 0; i < count; i++)
        db_defer(db, "INSERT INTO kept_files VALUES ($1) ON CONFLICT DO NOTHING", hashes[i]);
    return true;
}

cJSON *uploads_sweep(struct db *db, int64_t before)
{
    AUTO_JSON cJSON *old = db_rows(
        db,
        "SELECT user_id, hash FROM uploads WHERE used = 0 AND created_at < $1 ORDER BY created_at LIMIT 1000",
        before);
    cJSON *unneeded = cJSON_CreateArray();
    FOREACH_ROW (upload, old) {
        const char *hash = row_text(upload, "hash");
        db_run(db, "DELETE FROM uploads WHERE user_id = $1 AND hash = $2 AND used = 0 AND created_at < $3",
               row_int(upload, "user_id"), hash, before);
        const bool needed = db_int(db, "SELECT 1 FROM uploads WHERE hash = $1 LIMIT 1", hash) ||
                            db_int(db, "SELECT 1 FROM kept_files WHERE hash = $1", hash);
        if (!needed && db_state(db) == DB_SOUND)
            json_add_text(json_append_object(unneeded), "hash", hash);
    }
    return unneeded;
}
