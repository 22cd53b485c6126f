/*
 * The one way to the database. SQL is written only in this folder, in the dialect that SQLite and PostgreSQL
 * share, with $1, $2, ... for every value. What they do not share is in driver.h.
 *
 * Shared pieces of SQL are macros without arguments, because clang-format mangles a call between two strings.
 * A piece that needs an argument gets a name for each use.
 *
 * Failure sticks, as in a strbuf: once a statement has failed the later ones do nothing and find nothing, and
 * db_commit is false. So run what you need, and check once.
 *
 * Rows come as JSON objects, shaped by their columns' names: one that ends in _at holds milliseconds since
 * 1970 and becomes an RFC 3339 time, "name?" becomes true or false, and "name{}" is JSON text and is parsed.
 */
#pragma once

#include "judge/online/row.h"

struct database; /* shared by all threads */
struct db;       /* one connection, used by one thread at a time */

/* These open and migrate a SQLite or a PostgreSQL database. One from a newer tilejudge is refused. */
struct database *database_open_file(const char *path, struct error *error);
struct database *database_open_url(const char *url, struct error *error);
void database_close(struct database **database);

/* Lends a connection, waiting while all are in use. Never NULL: one that cannot connect has failed. */
struct db *db_acquire(struct database *database);
/* Rolls back what was not committed. *db may be NULL. */
void db_release(struct db **db);
#define AUTO_DB AUTO(db_release)

enum db_state {
    DB_SOUND,
    DB_FULL, /* the disk is */
    DB_BUSY, /* trying again may help */
    DB_FAILED,
};

enum db_state db_state(const struct db *db);
/* True if nothing has failed; otherwise sets the error. */
bool db_check(const struct db *db, struct error *error);
/* Fails it, unless it has failed already. */
void db_fail(struct db *db, enum db_state state, const char *format, ...) PRINTF_LIKE(3);

/* ---- Transactions: every write is in one ---- */

/* It runs alone: no other transaction, of any server, overlaps it. */
void db_begin(struct db *db);
/*
 * For the writes that are frequent near a deadline: logins, uploads, submissions and jobs. These may overlap
 * each other, and each statement sees what has been committed by then. To avoid deadlock, they lock rows in
 * this order: a job or login attempts, a problem with teams, one user, that user's own rows, kept files by
 * hash.
 */
void db_begin_concurrent(struct db *db);
/*
 * The same, but its commit does not wait for the disk: a crash of the database's machine may undo it whole.
 */
void db_begin_unsynced(struct db *db);
/*
 * True once it is on disk. Otherwise nothing of it remains; or, if the connection broke just then, all may.
 */
bool db_commit(struct db *db);
void db_rollback(struct db *db);
/*
 * For long work that may be committed in parts. Once its transaction has kept others waiting long enough, it
 * should yield: that commits, lets them write, and begins another transaction of the same kind.
 */
bool db_should_yield(const struct db *db);
void db_yield(struct db *db);
/* Whether others may write during this transaction. Only then can a SELECT lock rows, with FOR UPDATE. */
bool db_is_concurrent(const struct db *db);
/* Before a read of a user's rows that a write depends on. Others that lock them wait for this transaction. */
void db_lock_user(struct db *db, int64_t user);

/* ---- Waking workers ---- */

/* Once this transaction commits, wakes whoever waits for a job. */
void db_announce(struct db *db);
/* Take this count, look for a job, and then wait: an announcement in between is not missed. */
uint64_t database_wakings(struct database *database);
void database_wait(struct database *database, uint64_t wakings, double seconds);
void database_wake(struct database *database);

/* A consistent copy, made while others write. */
bool db_backup(struct db *db, const char *path);

/* ---- Statements ---- */

struct db_value {
    enum {
        DB_NULL,
        DB_INTEGER,
        DB_REAL,
        DB_TEXT,
        DB_JSON, /* it is printed, and a driver gets it as text */
    } type;
    int64_t integer;
    double real;
    const char *text;
    const cJSON *json;
};

struct db_query {
    const char *sql; /* a literal: prepared statements are kept by its address */
    const struct db_value *values;
    size_t count;
};

/* Each takes SQL and at most 12 values: integers, doubles (NaN is NULL), strings, JSON or db_values. */
#define db_rows(db, ...) db_query_rows(db, DB_QUERY(__VA_ARGS__)) /* an array, which the caller deletes */
#define db_row(db, ...) db_query_row(db, DB_QUERY(__VA_ARGS__))   /* the first row, or NULL */
#define db_int(db, ...) db_query_int(db, DB_QUERY(__VA_ARGS__))   /* its first column, or 0 */
#define db_run(db, ...) db_query_run(db, DB_QUERY(__VA_ARGS__))   /* the number of rows changed */
/*
 * The same as db_run, but it may wait to share a round trip with the transaction's next statement or its
 * commit. The order stays, and a failure shows by then.
 */
#define db_defer(db, ...) db_query_defer(db, DB_QUERY(__VA_ARGS__))

cJSON *db_query_rows(struct db *db, const struct db_query *query);
cJSON *db_query_row(struct db *db, const struct db_query *query);
int64_t db_query_int(struct db *db, const struct db_query *query);
int64_t db_query_run(struct db *db, const struct db_query *query);
void db_query_defer(struct db *db, const struct db_query *query);

/* 0 is NULL, as for an id or a time that is absent. */
static inline struct db_value db_optional(int64_t value)
{
    return (struct db_value){.type = value ? DB_INTEGER : DB_NULL, .integer = value};
}

/* ---- How the values are gathered ---- */

struct db_value db_of_integer(int64_t integer);
struct db_value db_of_real(double real);
struct db_value db_of_text(const char *text);
struct db_value db_of_json(const cJSON *json);
struct db_value db_of_value(struct db_value value);

/* clang-format off */
#define DB_VALUE(value) \
    _Generic((value), char *: db_of_text, const char *: db_of_text, double: db_of_real, \
             cJSON *: db_of_json, const cJSON *: db_of_json, struct db_value: db_of_value, \
             default: db_of_integer)(value)
#define DB_1(a, ...) DB_VALUE(a) __VA_OPT__(, DB_2(__VA_ARGS__))
#define DB_2(a, ...) DB_VALUE(a) __VA_OPT__(, DB_3(__VA_ARGS__))
#define DB_3(a, ...) DB_VALUE(a) __VA_OPT__(, DB_4(__VA_ARGS__))
#define DB_4(a, ...) DB_VALUE(a) __VA_OPT__(, DB_5(__VA_ARGS__))
#define DB_5(a, ...) DB_VALUE(a) __VA_OPT__(, DB_6(__VA_ARGS__))
#define DB_6(a, ...) DB_VALUE(a) __VA_OPT__(, DB_7(__VA_ARGS__))
#define DB_7(a, ...) DB_VALUE(a) __VA_OPT__(, DB_8(__VA_ARGS__))
#define DB_8(a, ...) DB_VALUE(a) __VA_OPT__(, DB_9(__VA_ARGS__))
#define DB_9(a, ...) DB_VALUE(a) __VA_OPT__(, DB_10(__VA_ARGS__))
#define DB_10(a, ...) DB_VALUE(a) __VA_OPT__(, DB_11(__VA_ARGS__))
#define DB_11(a, ...) DB_VALUE(a) __VA_OPT__(, DB_12(__VA_ARGS__))
#define DB_12(a) DB_VALUE(a)
#define DB_VALUES(...) ((const struct db_value[]){{0} __VA_OPT__(, DB_1(__VA_ARGS__))})
#define DB_QUERY(sql, ...) \
    (&(const struct db_query){"" sql, DB_VALUES(__VA_ARGS__) + 1, COUNT_OF(DB_VALUES(__VA_ARGS__)) - 1})
/* clang-format on */
