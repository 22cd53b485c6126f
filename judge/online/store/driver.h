/* What one kind of database provides. An operation that fails says so with db_fail. */
#pragma once

#include "judge/online/store/db.h"

enum {
    DB_VALUE_LIMIT = 12 /* the macros of db.h take no more */
};

/* Called for each column of each row, in order. The name and any text last only for the call. */
typedef void db_reader(void *context, int column, const char *name, struct db_value value);

struct db_driver {
    const char *key_type;  /* for {key} in the schema: an integer that counts up and is never reused */
    const char *text_type; /* for TEXT there: it sorts by bytes, and lower() changes only ASCII */
    bool concurrent;       /* transactions can overlap, and SELECT can lock rows */

    /* Sets db->connection, or fails. */
    void (*connect)(struct db *db, const char *url);
    void (*disconnect)(struct db *db);
    /* Whether an idle connection is of no more use. May be NULL. */
    bool (*is_lost)(const struct db *db);

    /* Returns the number of rows changed. `read` may be NULL. */
    int64_t (*run)(struct db *db, const struct db_query *query, db_reader *read, void *context);
    /* The same without an answer, by the next run or the end of the transaction. May be NULL. */
    void (*defer)(struct db *db, const struct db_query *query);
    /* Several statements with no values, which are not kept prepared. */
    void (*run_script)(struct db *db, const char *sql);

    /* If begin does not fail, end follows, on the same thread. A commit that fails rolls back. */
    void (*begin)(struct db *db);
    void (*end)(struct db *db, bool commit);

    /* In a transaction: has every other server call database_wake once it commits. */
    void (*announce)(struct db *db);
    /* Starts to hear them, and returns what stop_listening takes, or NULL. Both may be NULL. */
    void *(*listen)(struct database *database, const char *url);
    void (*stop_listening)(void *listening);

    void (*backup)(struct db *db, const char *path);
};

enum db_mode {
    DB_ALONE,
    DB_CONCURRENT,
    DB_UNSYNCED,
};

struct db {
    struct database *database;
    const struct db_driver *driver;
    void *connection; /* the driver's */
    bool lent, in_transaction, announced;
    enum db_mode mode; /* of its transaction */
    double began;      /* for DB_ALONE, when it got its lock */
    struct db_locks {
        int64_t user;
        int64_t with_teams, without_teams; /* problems */
    } locked;                              /* the last of each in this transaction, to save asking again */
    enum db_state state;
    struct error error;
};

extern const struct db_driver sqlite_driver, postgres_driver;

/* Brings the schema up to date, in one transaction. */
bool schema_migrate(struct db *db, struct error *error);
