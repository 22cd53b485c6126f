/* The schema is its migrations, run in order. A released one is never edited: add the next. */
#include <string.h>

#include "judge/online/store/driver.h"
#include "validator/support/embed.h"

EMBED_FILE(schema_1, "judge/online/store/assets/schema-1.sql");
EMBED_FILE(schema_2, "judge/online/store/assets/schema-2.sql");

static const char *const migrations[] = {schema_1, schema_2};

static void add_replaced(struct strbuf *out, const char *sql, const char *word, const char *with)
{
    for (const char *found; (found = strstr(sql, word)); sql = found + strlen(word))
        strbuf_printf(out, "%.*s%s", (int)(found - sql), sql, with);
    strbuf_add_text(out, sql);
}

static void run_migration(struct db *db, const char *sql)
{
    AUTO_STRBUF struct strbuf keyed = {0};
    AUTO_STRBUF struct strbuf script = {0};
    add_replaced(&keyed, sql, "{key}", db->driver->key_type);
    add_replaced(&script, strbuf_text(&keyed), "TEXT", db->driver->text_type);
    if (keyed.failed || script.failed)
        db_fail(db, DB_FAILED, "out of memory");
    if (!db->state)
        db->driver->run_script(db, script.data);
}

bool schema_migrate(struct db *db, struct error *error)
{
    db_begin(db);
    run_migration(db, "CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)");
    const size_t found = db_int(db, "SELECT MAX(version) FROM migrations");
    if (found > COUNT_OF(migrations))
        return error_set(error,
                         "its schema is version %zu, and this tilejudge knows up to %zu; use a newer one",
                         found, COUNT_OF(migrations));
    for (size_t version = found + 1; version <= COUNT_OF(migrations); version++) {
        run_migration(db, migrations[version - 1]);
        db_run(db, "INSERT INTO migrations VALUES ($1)", version);
    }
    db_commit(db);
    return db_check(db, error);
}
