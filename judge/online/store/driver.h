/* What one kind of database provides. An operation that fails says so with db_fail. */
#pragma once

#include "judge/online/store/db.h"

/* Called for each column of each row, in order. The name and any text last only for the call. */
typedef void db_reader(void *context, int column, const char *name, struct db_value value);

struct db_driver {
    const char *key_type; /* for {key} in the schema: an integer that counts up and is never reused */

    /* Sets db->connection, or fails. */
    void (*connect)(struct db *db, const char *url);
    void (*disconnect)(struct db *db);

    /* Returns the number of rows changed. `read` may be NULL. */
    int64_t (*run)(struct db *db, const struct db_query *query, db_reader *read, void *context);
    /* Several statements with no values, which are not kept prepared. */
    void (*run_script)(struct db *db, const char *sql);

    /* If begin does not fail, end follows, on the same thread. A commit that fails rolls back. */
    void (*begin)(struct db *db);
    void (*end)(struct db *db, bool commit);
    void (*lock)(struct db *db, const char *kind, int64_t id);

    /* In a transaction: the id of the first waiting job by (turn, id), which no other can now pick; or 0. */
    int64_t (*pick_job)(struct db *db);
    /* In a transaction: has every other server call database_wake once it commits. */
    void (*announce)(struct db *db);

    void (*backup)(struct db *db, const char *path);
};

struct db {
    struct database *database;
    const struct db_driver *driver;
    void *connection; /* the driver's */
    bool lent, in_transaction, announced;
    enum db_state state;
    struct error error;
};

extern const struct db_driver sqlite_driver;

/* Brings the schema up to date, in one transaction. */
bool schema_migrate(struct db *db, struct error *error);
