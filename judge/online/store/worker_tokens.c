#include "judge/online/store/worker_tokens.h"

#include "judge/online/clock.h"

bool worker_token_add(struct db *db, const char *name, struct secret *token)
{
    *token = token_new();
    const struct hash hash = token_hash(token->text);
    return db_run(
        db, "INSERT INTO worker_tokens (name, hash, created_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        name, hash.text, clock_now());
}

bool worker_token_remove(struct db *db, const char *name)
{
    return db_run(db, "DELETE FROM worker_tokens WHERE name = $1", name);
}

cJSON *worker_token_find(struct db *db, const char *token)
{
    const struct hash hash = token_hash(token);
    return db_row(db, "SELECT id, name FROM worker_tokens WHERE hash = $1", hash.text);
}

cJSON *worker_tokens_list(struct db *db)
{
    return db_rows(db, "SELECT name, created_at, (SELECT COUNT(*) FROM jobs "
                       "WHERE running = 1 AND substr(worker, 1, length(name) + 1) = name || ':') AS jobs "
                       "FROM worker_tokens ORDER BY name");
}
