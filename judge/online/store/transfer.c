#include "judge/online/store/transfer.h"

#include <string.h>

#include "judge/online/store/postgres.h"
#include "judge/online/store/sqlite.h"

struct transfer {
    struct db *sqlite, *postgres;
    int64_t rows;
};

static bool is_sound(const struct transfer *transfer)
{
    return !transfer->sqlite->state && !transfer->postgres->state;
}

static cJSON *list_tables(struct db *sqlite)
{
    return db_rows(
        sqlite, "SELECT name, sql LIKE '%AUTOINCREMENT%' AS \"counts?\", "
                "(SELECT group_concat('\"' || c.name || '\"') FROM pragma_table_info(t.name) c) AS columns, "
                "(SELECT group_concat('?') FROM pragma_table_info(t.name)) AS marks FROM sqlite_master t "
                "WHERE type = 'table' AND name <> 'migrations' AND name NOT LIKE 'sqlite%' ORDER BY rowid");
}

static void finalize(sqlite3_stmt **statement)
{
    sqlite3_finalize(*statement);
}

static sqlite3_stmt *prepare(struct db *sqlite, const struct strbuf *sql)
{
    sqlite3_stmt *statement = NULL;
    if (sql->failed)
        db_fail(sqlite, DB_FAILED, "out of memory");
    else
        sqlite_check(sqlite, sqlite3_prepare_v2(sqlite_handle(sqlite), sql->data, -1, &statement, NULL));
    return statement;
}

static void write_select(struct strbuf *sql, const cJSON *table)
{
    strbuf_printf(sql, "SELECT %s FROM \"%s\"", row_text(table, "columns"), row_text(table, "name"));
}

/* In the text format of COPY. */
static void write_row(struct strbuf *line, sqlite3_stmt *select)
{
    static const char special[] = "\\\t\n\r", letters[] = "\\tnr";
    AUTO_STRBUF struct strbuf field = {0};
    const int count = sqlite3_column_count(select);
    for (int column = 0; column < count; column++) {
        const struct db_value value = sqlite_value(select, column);
        strbuf_set_length(&field, 0);
        postgres_add_value(&field, &value);
        for (const char *rest = strbuf_text(&field); *rest;) {
            const size_t plain = strcspn(rest, special);
            strbuf_add(line, rest, plain);
            if (*(rest += plain))
                strbuf_printf(line, "\\%c", letters[strchr(special, *rest++) - special]);
        }
        strbuf_printf(line, "%s%c", value.type == DB_NULL ? "\\N" : "", column + 1 < count ? '\t' : '\n');
    }
    line->failed |= field.failed;
}

static void send_rows(struct transfer *transfer, sqlite3_stmt *select)
{
    PGconn *handle = postgres_handle(transfer->postgres);
    AUTO_STRBUF struct strbuf line = {0};
    int code = SQLITE_OK;
    while (is_sound(transfer) && (code = sqlite3_step(select)) == SQLITE_ROW) {
        strbuf_set_length(&line, 0);
        write_row(&line, select);
        if (line.failed)
            db_fail(transfer->sqlite, DB_FAILED, "out of memory");
        else if (PQputCopyData(handle, line.data, (int)line.length) != 1)
            postgres_check(transfer->postgres, NULL);
    }
    if (code != SQLITE_ROW)
        sqlite_check(transfer->sqlite, code);
    PQputCopyEnd(handle, is_sound(transfer) ? NULL : "the move was given up");
    for (PGresult *answer; (answer = PQgetResult(handle)); PQclear(answer))
        if (postgres_check(transfer->postgres, answer))
            transfer->rows += strtoll(PQcmdTuples(answer), NULL, 10);
}

static void table_to_postgres(struct transfer *transfer, const cJSON *table)
{
    const char *name = row_text(table, "name");
    AUTO_STRBUF struct strbuf sql = {0};
    write_select(&sql, table);
    AUTO(finalize) sqlite3_stmt *select = prepare(transfer->sqlite, &sql);
    if (!select)
        return;
    strbuf_set_length(&sql, 0);
    strbuf_printf(&sql, "COPY \"%s\" (%s) FROM STDIN", name, row_text(table, "columns"));
    AUTO_ANSWER PGresult *answer = PQexec(postgres_handle(transfer->postgres), strbuf_text(&sql));
    if (!postgres_check(transfer->postgres, answer))
        return;
    send_rows(transfer, select);
    const int64_t last = db_int(transfer->sqlite, "SELECT seq FROM sqlite_sequence WHERE name = $1", name);
    if (last)
        db_run(transfer->postgres, "SELECT setval(pg_get_serial_sequence($1, 'id'), $2)", name, last);
    strbuf_set_length(&sql, 0);
    strbuf_printf(&sql, "ANALYZE \"%s\"", name);
    if (is_sound(transfer))
        postgres_driver.run_script(transfer->postgres, strbuf_text(&sql));
}

int64_t transfer_to_postgres(struct db *sqlite, struct db *postgres)
{
    struct transfer transfer = {sqlite, postgres, 0};
    AUTO_JSON cJSON *tables = list_tables(sqlite);
    FOREACH_ROW (table, tables)
        if (is_sound(&transfer))
            table_to_postgres(&transfer, table);
    return transfer.rows;
}

static void insert_row(struct db *sqlite, sqlite3_stmt *insert, const PGresult *answer)
{
    int code = SQLITE_OK;
    for (int column = 0; code == SQLITE_OK && column < PQnfields(answer); column++) {
        const struct db_value value = postgres_value(answer, 0, column);
        code = sqlite_bind(insert, column + 1, &value);
    }
    sqlite_check(sqlite, code == SQLITE_OK ? sqlite3_step(insert) : code);
    sqlite3_reset(insert);
}

static void table_to_sqlite(struct transfer *transfer, const cJSON *table)
{
    const char *name = row_text(table, "name");
    PGconn *handle = postgres_handle(transfer->postgres);
    AUTO_STRBUF struct strbuf sql = {0};
    strbuf_printf(&sql, "INSERT INTO \"%s\" (%s) VALUES (%s)", name, row_text(table, "columns"),
                  row_text(table, "marks"));
    AUTO(finalize) sqlite3_stmt *insert = prepare(transfer->sqlite, &sql);
    if (!insert)
        return;
    strbuf_set_length(&sql, 0);
    write_select(&sql, table);
    if (sql.failed || !PQsendQuery(handle, sql.data) || !PQsetSingleRowMode(handle))
        postgres_check(transfer->postgres, NULL);
    for (PGresult *answer; (answer = PQgetResult(handle)); PQclear(answer))
        if (postgres_check(transfer->postgres, answer) && PQntuples(answer) && is_sound(transfer))
            insert_row(transfer->sqlite, insert, answer);
    if (!row_flag(table, "counts"))
        return;
    const int64_t last =
        db_int(transfer->postgres,
               "SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence($1, 'id') AS regclass))", name);
    db_run(transfer->sqlite, "DELETE FROM sqlite_sequence WHERE name = $1", name);
    db_run(transfer->sqlite, "INSERT INTO sqlite_sequence VALUES ($1, $2)", name, last);
}

void transfer_to_sqlite(struct db *postgres, const char *path)
{
    struct error error;
    AUTO(database_close) struct database *database = database_open_file(path, &error);
    if (!database) {
        db_fail(postgres, DB_FAILED, "%s", error.message);
        return;
    }
    AUTO_DB struct db *sqlite = db_acquire(database);
    struct transfer transfer = {sqlite, postgres, 0};
    db_begin(sqlite);
    AUTO_JSON cJSON *tables = list_tables(sqlite);
    /* It may be idle for as long as a slow disk takes, and holds no lock that a writer waits for. */
    postgres_driver.run_script(postgres, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"
                                         "SET LOCAL idle_in_transaction_session_timeout = 0;"
                                         "SET LOCAL enable_seqscan = on");
    FOREACH_ROW (table, tables)
        if (is_sound(&transfer))
            table_to_sqlite(&transfer, table);
    postgres_driver.end(postgres, false);
    if (!postgres->state && !db_commit(sqlite))
        db_fail(postgres, sqlite->state, "%s: %s", path, sqlite->error.message);
}
