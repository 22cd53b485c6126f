/* SQLite, with a write-ahead log that a commit syncs. One transaction runs at a time. */
#include "judge/online/store/sqlite.h"

#include <pthread.h>
#include <string.h>

enum {
    STATEMENT_SLOTS = 509,
    BUSY_MS = 30000, /* for another process, such as `user add` */
};

struct connection {
    sqlite3 *handle;
    bool unsynced;
    struct prepared {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[STATEMENT_SLOTS];
};

/* Threads queue here, since SQLite's own way to wait for its lock is to sleep and try again. */
static pthread_mutex_t writer = PTHREAD_MUTEX_INITIALIZER;

sqlite3 *sqlite_handle(const struct db *db)
{
    return ((struct connection *)db->connection)->handle;
}

bool sqlite_check(struct db *db, int code)
{
    sqlite3 *handle = sqlite_handle(db);
    if (code == SQLITE_OK || code == SQLITE_DONE)
        return true;
    const int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(handle) : 0;
    const bool full = code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT;
    db_fail(db, full ? DB_FULL : (code == SQLITE_BUSY ? DB_BUSY : DB_FAILED), "the database failed: %s%s%s",
            sqlite3_errmsg(handle), cause ? ": " : "", cause ? strerror(cause) : "");
    return false;
}

static void run_script(struct db *db, const char *sql)
{
    sqlite_check(db, sqlite3_exec(sqlite_handle(db), sql, NULL, NULL, NULL));
}

static void disconnect(struct db *db)
{
    struct connection *connection = TAKE(db->connection);
    for (size_t i = 0; i < STATEMENT_SLOTS; i++)
        sqlite3_finalize(connection->prepared[i].statement);
    sqlite3_close(connection->handle);
    free(connection);
}

static void connect_to(struct db *db, const char *path)
{
    struct connection *connection = db->connection = calloc(1, sizeof *connection);
    if (!connection) {
        db_fail(db, DB_FAILED, "out of memory");
        return;
    }
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    const int opened = sqlite3_open_v2(path, &connection->handle, flags, NULL);
    if (sqlite_check(db, opened)) {
        sqlite3_busy_timeout(connection->handle, BUSY_MS);
        run_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                       "PRAGMA journal_size_limit = 16777216");
    }
    if (db->state)
        disconnect(db);
}

static sqlite3_stmt *prepare(struct db *db, const char *sql)
{
    struct connection *connection = db->connection;
    struct prepared *slot = &connection->prepared[(uintptr_t)sql % STATEMENT_SLOTS];
    if (slot->sql == sql)
        return slot->statement;
    sqlite3_finalize(slot->statement);
    *slot = (struct prepared){0};
    if (sqlite_check(db, sqlite3_prepare_v2(connection->handle, sql, -1, &slot->statement, NULL)))
        slot->sql = sql;
    return slot->statement;
}

int sqlite_bind(sqlite3_stmt *statement, int index, const struct db_value *value)
{
    switch (value->type) {
    case DB_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case DB_REAL:
        return sqlite3_bind_double(statement, index, value->real);
    case DB_TEXT:
        return sqlite3_bind_text(statement, index, value->text, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

/* To SQLite "$2" is a name, numbered by where it first appears. */
static int bind_value(sqlite3_stmt *statement, int index, const struct db_query *query)
{
    const size_t number = strtoul(sqlite3_bind_parameter_name(statement, index) + 1, NULL, 10);
    if (number < 1 || number > query->count)
        return sqlite3_bind_null(statement, 0); /* fails, with a message */
    return sqlite_bind(statement, index, &query->values[number - 1]);
}

struct db_value sqlite_value(sqlite3_stmt *statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return db_of_integer(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return db_of_real(sqlite3_column_double(statement, column));
    default:
        return db_of_text((const char *)sqlite3_column_text(statement, column));
    }
}

static int64_t run(struct db *db, const struct db_query *query, db_reader *read, void *context)
{
    sqlite3_stmt *statement = prepare(db, query->sql);
    if (!statement)
        return 0;
    int code = SQLITE_OK;
    for (int i = 1; code == SQLITE_OK && i <= sqlite3_bind_parameter_count(statement); i++)
        code = bind_value(statement, i, query);
    while ((code == SQLITE_OK || code == SQLITE_ROW) && (code = sqlite3_step(statement)) == SQLITE_ROW)
        for (int i = 0; read && i < sqlite3_column_count(statement); i++)
            read(context, i, sqlite3_column_name(statement, i) ?: "", sqlite_value(statement, i));
    const bool done = sqlite_check(db, code);
    sqlite3_reset(statement);
    return done ? sqlite3_changes64(sqlite_handle(db)) : 0;
}

static void begin(struct db *db)
{
    struct connection *connection = db->connection;
    const bool unsynced = db->mode == DB_UNSYNCED;
    if (connection->unsynced != unsynced)
        run_script(db, unsynced ? "PRAGMA synchronous = NORMAL" : "PRAGMA synchronous = FULL");
    if (db->state)
        return;
    connection->unsynced = unsynced;
    pthread_mutex_lock(&writer);
    run_script(db, "BEGIN IMMEDIATE");
    if (db->state)
        pthread_mutex_unlock(&writer);
}

static void end(struct db *db, bool commit)
{
    if (commit)
        run_script(db, "COMMIT");
    if (!sqlite3_get_autocommit(sqlite_handle(db)))
        run_script(db, "ROLLBACK");
    pthread_mutex_unlock(&writer);
}

/* SQLite cannot tell another process, whose workers look again every second. */
static void announce(struct db *db)
{
    (void)db;
}

static void backup(struct db *db, const char *path)
{
    db_run(db, "VACUUM INTO $1", path);
}

const struct db_driver sqlite_driver = {
    .key_type = "INTEGER PRIMARY KEY AUTOINCREMENT",
    .text_type = "TEXT",
    .connect = connect_to,
    .disconnect = disconnect,
    .run = run,
    .run_script = run_script,
    .begin = begin,
    .end = end,
    .announce = announce,
    .backup = backup,
};
