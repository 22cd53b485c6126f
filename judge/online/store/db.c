/* Statements and transactions, over any driver. */
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "judge/online/clock.h"
#include "judge/online/store/driver.h"
#include "validator/support/seconds.h"

enum {
    HOLD_MS = 10,
    PAUSE_MS = 2, /* without it, a thread would take the lock again before a waiting one can wake */
};

enum db_state db_state(const struct db *db)
{
    return db->state;
}

bool db_check(const struct db *db, struct error *error)
{
    return !db->state || error_set(error, "%s", db->error.message);
}

void db_fail(struct db *db, enum db_state state, const char *format, ...)
{
    if (db->state)
        return;
    db->state = state;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(db->error.message, sizeof db->error.message, format, arguments);
    va_end(arguments);
}

static void begin(struct db *db, enum db_mode mode)
{
    if (db->state || db->in_transaction)
        return;
    db->mode = mode;
    db->driver->begin(db);
    db->in_transaction = !db->state;
    db->began = seconds_now();
    db->announced = false;
    db->locked = (struct db_locks){0};
}

void db_begin(struct db *db)
{
    begin(db, DB_ALONE);
}

void db_begin_concurrent(struct db *db)
{
    begin(db, DB_CONCURRENT);
}

void db_begin_unsynced(struct db *db)
{
    begin(db, DB_UNSYNCED);
}

static void end(struct db *db, bool commit)
{
    if (db->in_transaction)
        db->driver->end(db, commit);
    db->in_transaction = false;
}

bool db_commit(struct db *db)
{
    const bool wake = db->in_transaction && db->announced;
    end(db, !db->state);
    if (wake && !db->state)
        database_wake(db->database);
    return !db->state;
}

void db_rollback(struct db *db)
{
    end(db, false);
}

bool db_should_yield(const struct db *db)
{
    return 1000 * (seconds_now() - db->began) >= HOLD_MS;
}

void db_yield(struct db *db)
{
    if (db_commit(db))
        usleep(1000 * PAUSE_MS);
    begin(db, db->mode);
}

bool db_is_concurrent(const struct db *db)
{
    return db->mode != DB_ALONE && db->driver->concurrent;
}

void db_lock_user(struct db *db, int64_t user)
{
    if (db_is_concurrent(db) && db->locked.user != user)
        db_defer(db, "SELECT FROM users WHERE id = $1 FOR NO KEY UPDATE", user);
    db->locked.user = user;
}

void db_announce(struct db *db)
{
    if (!db->state && !db->announced)
        db->driver->announce(db);
    db->announced = true;
}

bool db_backup(struct db *db, const char *path)
{
    if (!db->state)
        db->driver->backup(db, path);
    return !db->state;
}

/* A query as a driver takes it, with each JSON value printed. */
struct printed_query {
    struct db_query query;
    struct db_value values[DB_VALUE_LIMIT];
    struct strbuf texts[DB_VALUE_LIMIT];
};

static void printed_query_free(struct printed_query *printed)
{
    for (size_t i = 0; i < printed->query.count; i++)
        strbuf_free(&printed->texts[i]);
}

/* False if the store has failed. */
static bool print_query(struct db *db, const struct db_query *query, struct printed_query *printed)
{
    printed->query = (struct db_query){query->sql, printed->values, query->count};
    for (size_t i = 0; i < query->count; i++) {
        printed->values[i] = query->values[i];
        if (query->values[i].type != DB_JSON)
            continue;
        json_print(&printed->texts[i], query->values[i].json);
        printed->values[i] = db_of_text(strbuf_text(&printed->texts[i]));
        if (printed->texts[i].failed)
            db_fail(db, DB_FAILED, "out of memory");
    }
    return !db->state;
}

static int64_t run(struct db *db, const struct db_query *query, db_reader *read, void *context)
{
    AUTO(printed_query_free) struct printed_query printed = {0};
    return print_query(db, query, &printed) ? db->driver->run(db, &printed.query, read, context) : 0;
}

void db_query_defer(struct db *db, const struct db_query *query)
{
    AUTO(printed_query_free) struct printed_query printed = {0};
    if (!db->in_transaction || !db->driver->defer)
        run(db, query, NULL, NULL);
    else if (print_query(db, query, &printed))
        db->driver->defer(db, &printed.query);
}

struct gathering {
    cJSON *rows, *row;
    bool failed;
};

static bool cut_ending(char *name, const char *ending)
{
    char *found = strstr(name, ending);
    if (found)
        *found = '\0';
    return found;
}

static cJSON *to_json(char *name, struct db_value value)
{
    const bool flag = cut_ending(name, "?"), nested = cut_ending(name, "{}");
    const size_t length = strlen(name);
    if (flag)
        return cJSON_CreateBool(value.type == DB_INTEGER && value.integer);
    if (value.type == DB_NULL)
        return cJSON_CreateNull();
    if (value.type == DB_TEXT)
        return nested ? cJSON_Parse(value.text) : cJSON_CreateString(value.text);
    if (length > 3 && strcmp(name + length - 3, "_at") == 0)
        return cJSON_CreateString(clock_text(value.integer).text);
    return cJSON_CreateNumber(value.type == DB_REAL ? value.real : (double)value.integer);
}

static void gather(void *context, int column, const char *name, struct db_value value)
{
    struct gathering *gathering = context;
    if (column == 0)
        gathering->row = json_append_object(gathering->rows);
    char key[64];
    *(char *)mempcpy(key, name, strnlen(name, sizeof key - 1)) = '\0';
    cJSON *item = to_json(key, value);
    if (!cJSON_AddItemToObject(gathering->row, key, item)) {
        cJSON_Delete(item);
        gathering->failed = true;
    }
}

cJSON *db_query_rows(struct db *db, const struct db_query *query)
{
    struct gathering gathering = {.rows = cJSON_CreateArray()};
    run(db, query, gather, &gathering);
    if (gathering.failed || !gathering.rows)
        db_fail(db, DB_FAILED, "out of memory, or a stored value is damaged");
    if (!db->state)
        return gathering.rows;
    cJSON_Delete(gathering.rows);
    return cJSON_CreateArray();
}

cJSON *db_query_row(struct db *db, const struct db_query *query)
{
    AUTO_JSON cJSON *rows = db_query_rows(db, query);
    return cJSON_DetachItemFromArray(rows, 0);
}

static void keep_first(void *context, int column, const char *name, struct db_value value)
{
    (void)column, (void)name;
    struct db_value *first = context;
    if (first->type == DB_NULL)
        *first = db_of_integer(value.type == DB_INTEGER ? value.integer : 0);
}

int64_t db_query_int(struct db *db, const struct db_query *query)
{
    struct db_value first = {0};
    run(db, query, keep_first, &first);
    return db->state ? 0 : first.integer;
}

int64_t db_query_run(struct db *db, const struct db_query *query)
{
    return run(db, query, NULL, NULL);
}

struct db_value db_of_integer(int64_t integer)
{
    return (struct db_value){.type = DB_INTEGER, .integer = integer};
}

struct db_value db_of_real(double real)
{
    return (struct db_value){.type = isnan(real) ? DB_NULL : DB_REAL, .real = real};
}

struct db_value db_of_text(const char *text)
{
    return (struct db_value){.type = text ? DB_TEXT : DB_NULL, .text = text};
}

struct db_value db_of_json(const cJSON *json)
{
    return (struct db_value){.type = json ? DB_JSON : DB_NULL, .json = json};
}

struct db_value db_of_value(struct db_value value)
{
    return value;
}
