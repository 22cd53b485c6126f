/*
 * PostgreSQL. Every transaction is READ COMMITTED and holds one advisory lock on the whole judge: alone after
 * db_begin, as in SQLite, and shared otherwise.
 *
 * A round trip costs more than most statements. So a deferred statement waits in libpq's pipeline
 * until the answer to a later one is needed.
 */
#include "judge/online/store/postgres.h"

#include <inttypes.h>
#include <poll.h>
#include <string.h>

#include "judge/online/store/transfer.h"
#include "validator/support/text.h"

#define JUDGE_LOCK "8388354993718486116" /* any number that nothing else in the database locks */
#define SHARE_LOCK "SELECT pg_advisory_xact_lock_shared(" JUDGE_LOCK ")"

/*
 * A frozen or vanished server must not keep its locks. Every statement has an index to use, and a plan that
 * was kept while a table was empty would go on reading all of it.
 */
#define SESSION_SETTINGS                                                                                     \
    "SET idle_in_transaction_session_timeout = '30s'; SET lock_timeout = '60s';"                             \
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;"          \
    "SET enable_seqscan = off; SET jit = off; SET extra_float_digits = 3;"                                   \
    "SELECT set_config('synchronous_commit', 'on', false) "                                                  \
    "WHERE current_setting('synchronous_commit') = 'off'"

enum {
    STATEMENT_SLOTS = 1021,
    NAME_SIZE = 16,
    PIPELINE_LIMIT = 32, /* statements: so few that their unread answers never fill the socket */
};

/* From the catalog pg_type, where they never change. */
enum {
    OID_UNKNOWN = 0,
    OID_BOOLEAN = 16,
    OID_BIGINT = 20,
    OID_SMALLINT = 21,
    OID_INTEGER = 23,
    OID_TEXT = 25,
    OID_DOUBLE = 701,
    OID_NUMERIC = 1700,
};

struct connection {
    PGconn *handle;
    bool demoted;   /* its server has become a standby */
    int unanswered; /* statements in the pipeline */
    struct prepared {
        const char *sql;
        uint32_t types; /* two bits for each value */
    } prepared[STATEMENT_SLOTS];
};

void postgres_clear(PGresult **answer)
{
    PQclear(*answer);
}

PGconn *postgres_handle(const struct db *db)
{
    return ((struct connection *)db->connection)->handle;
}

/* libpq's messages run over several lines. */
static void fail(struct db *db, enum db_state state, const char *what, const char *message)
{
    AUTO_STRBUF struct strbuf line = {0};
    for (const char *rest = message; *(rest += strspn(rest, " \t\n")); rest += strcspn(rest, " \t\n"))
        strbuf_printf(&line, " %.*s", (int)strcspn(rest, " \t\n"), rest);
    db_fail(db, state, "%s:%s", what, strbuf_text(&line));
}

/* By SQLSTATE: the appendix "PostgreSQL Error Codes" of its manual. */
static enum db_state state_of(const char *code)
{
    static const char *const passing[] = {"08", "25006", "25P03", "40", "53", "55P03", "57"};
    if (strcmp(code, "53100") == 0)
        return DB_FULL;
    for (size_t i = 0; i < COUNT_OF(passing); i++)
        if (strncmp(code, passing[i], strlen(passing[i])) == 0)
            return DB_BUSY;
    return DB_FAILED;
}

bool postgres_check(struct db *db, const PGresult *answer)
{
    const ExecStatusType status = PQresultStatus(answer);
    if (status != PGRES_FATAL_ERROR && status != PGRES_BAD_RESPONSE)
        return true;
    struct connection *connection = db->connection;
    const char *code = PQresultErrorField(answer, PG_DIAG_SQLSTATE);
    connection->demoted |= code && strcmp(code, "25006") == 0;
    /*
     * Only the first part of the message: its detail may quote a row. An error with no code is libpq's own.
     */
    fail(db, code && PQstatus(connection->handle) == CONNECTION_OK ? state_of(code) : DB_BUSY,
         "the database failed",
         PQresultErrorField(answer, PG_DIAG_MESSAGE_PRIMARY) ?: PQerrorMessage(connection->handle));
    return false;
}

/* Waits for every statement in the pipeline, and leaves pipeline mode. Returns the last answer, or NULL. */
static PGresult *await_answers(struct db *db)
{
    struct connection *connection = db->connection;
    PGconn *handle = connection->handle;
    const int count = connection->unanswered;
    connection->unanswered = 0;
    if (!count)
        return NULL;
    if (!PQpipelineSync(handle)) {
        postgres_check(db, NULL);
        return NULL;
    }
    PGresult *last = NULL;
    for (int i = 0; i < count; i++) {
        PQclear(last);
        postgres_check(db, last = PQgetResult(handle));
        PQclear(PQgetResult(handle)); /* the NULL that ends each statement's answers */
    }
    AUTO_ANSWER PGresult *sync = PQgetResult(handle);
    if (postgres_check(db, sync) && !PQexitPipelineMode(handle))
        postgres_check(db, NULL);
    return last;
}

static void run_script(struct db *db, const char *sql)
{
    PQclear(await_answers(db));
    AUTO_ANSWER PGresult *answer = PQexec(postgres_handle(db), sql);
    postgres_check(db, answer);
}

static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

PGconn *postgres_connect(const char *url)
{
    /* The URL overrides the parameters before it. */
    PGconn *handle = PQconnectdbParams(
        KEYS("fallback_application_name", "target_session_attrs", "connect_timeout", "keepalives_idle",
             "keepalives_interval", "keepalives_count", "tcp_user_timeout", "dbname", "client_encoding"),
        KEYS("tilejudge", "read-write", "10", "10", "5", "4", "30000", url, "UTF8"), true);
    PQsetNoticeProcessor(handle, ignore_notice, NULL);
    return handle;
}

static void disconnect(struct db *db)
{
    PQfinish(postgres_handle(db));
    free(TAKE(db->connection));
}

static void connect_to(struct db *db, const char *url)
{
    struct connection *connection = db->connection = calloc(1, sizeof *connection);
    if (!connection) {
        db_fail(db, DB_FAILED, "out of memory");
        return;
    }
    connection->handle = postgres_connect(url);
    const char *encoding = PQparameterStatus(connection->handle, "server_encoding") ?: "unknown";
    if (PQstatus(connection->handle) != CONNECTION_OK)
        fail(db, DB_BUSY, "cannot reach the database", PQerrorMessage(connection->handle));
    else if (strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0)
        db_fail(db, DB_FAILED,
                "its encoding is %s, which cannot hold every name; make one with \"createdb --encoding UTF8 "
                "--locale C --template template0\"",
                encoding);
    else
        run_script(db, SESSION_SETTINGS);
    if (db->state)
        disconnect(db);
}

/* A server sends to an idle connection only when it is closing it. */
static bool is_lost(const struct db *db)
{
    const struct connection *connection = db->connection;
    return connection->demoted || PQtransactionStatus(connection->handle) != PQTRANS_IDLE ||
           PQpipelineStatus(connection->handle) != PQ_PIPELINE_OFF ||
           poll(&(struct pollfd){.fd = PQsocket(connection->handle), .events = POLLIN}, 1, 0) != 0;
}

/* Text values get the collation of the text columns, so that lower() and order are SQLite's in any locale. */
static void write_statement(struct strbuf *out, const struct db_query *query)
{
    const char *rest = query->sql;
    for (const char *sign; (sign = strchr(rest, '$'));) {
        char *end;
        const size_t number = strtoul(sign + 1, &end, 10);
        const bool text = number >= 1 && number <= query->count && query->values[number - 1].type == DB_TEXT;
        strbuf_add(out, rest, sign - rest);
        strbuf_printf(out, text ? "(%.*s COLLATE \"C\")" : "%.*s", (int)(end - sign), sign);
        rest = end;
    }
    strbuf_add_text(out, rest);
}

static struct prepared *find_slot(struct connection *connection, struct prepared wanted)
{
    for (size_t i = 0; i < STATEMENT_SLOTS; i++) {
        struct prepared *slot = &connection->prepared[((uintptr_t)wanted.sql + i) % STATEMENT_SLOTS];
        if (!slot->sql || (slot->sql == wanted.sql && slot->types == wanted.types))
            return slot;
    }
    return NULL;
}

/* It is prepared once for each pattern of types. With no slot left it has no name, and is prepared anew. */
static bool prepare(struct db *db, const struct db_query *query, char name[NAME_SIZE])
{
    static const Oid oids[] = {
        [DB_NULL] = OID_UNKNOWN, [DB_INTEGER] = OID_BIGINT, [DB_REAL] = OID_DOUBLE, [DB_TEXT] = OID_TEXT};
    struct connection *connection = db->connection;
    struct prepared wanted = {.sql = query->sql};
    Oid types[DB_VALUE_LIMIT];
    for (size_t i = 0; i < query->count; i++) {
        types[i] = oids[query->values[i].type];
        wanted.types = wanted.types << 2 | query->values[i].type;
    }
    struct prepared *slot = find_slot(connection, wanted);
    if (slot)
        snprintf(name, NAME_SIZE, "s%d", (int)(slot - connection->prepared));
    if (slot && slot->sql)
        return true;
    AUTO_STRBUF struct strbuf sql = {0};
    write_statement(&sql, query);
    if (sql.failed) {
        db_fail(db, DB_FAILED, "out of memory");
        return false;
    }
    PQclear(await_answers(db));
    AUTO_ANSWER PGresult *answer = PQprepare(connection->handle, name, sql.data, (int)query->count, types);
    if (postgres_check(db, answer) && slot)
        *slot = wanted;
    return !db->state;
}

void postgres_add_value(struct strbuf *out, const struct db_value *value)
{
    if (value->type == DB_INTEGER)
        strbuf_printf(out, "%" PRId64, value->integer);
    else if (value->type == DB_REAL)
        strbuf_printf(out, "%.17g", value->real);
    else if (value->type == DB_TEXT)
        text_add_valid(out, value->text, strlen(value->text));
}

struct db_value postgres_value(const PGresult *answer, int row, int column)
{
    if (PQgetisnull(answer, row, column))
        return db_of_text(NULL);
    const char *text = PQgetvalue(answer, row, column);
    switch (PQftype(answer, column)) {
    case OID_BOOLEAN:
        return db_of_integer(*text == 't');
    case OID_SMALLINT:
    case OID_INTEGER:
    case OID_BIGINT:
        return db_of_integer(strtoll(text, NULL, 10));
    case OID_NUMERIC:
        return strchr(text, '.') ? db_of_real(strtod(text, NULL)) : db_of_integer(strtoll(text, NULL, 10));
    case OID_DOUBLE:
        return db_of_real(strtod(text, NULL));
    default:
        return db_of_text(text);
    }
}

/*
 * Returns the answer if it `waits`, or else NULL. A lone statement needs no pipeline, and must not get one:
 * libpq would stay in the single-row mode that a backup's last query has set.
 */
static PGresult *execute(struct db *db, const struct db_query *query, bool waits)
{
    struct connection *connection = db->connection;
    if (connection->unanswered == PIPELINE_LIMIT)
        PQclear(await_answers(db));
    char name[NAME_SIZE] = "";
    if (db->state || !prepare(db, query, name))
        return NULL;
    AUTO_STRBUF struct strbuf all = {0};
    size_t starts[DB_VALUE_LIMIT];
    for (size_t i = 0; i < query->count; i++) {
        starts[i] = all.length;
        postgres_add_value(&all, &query->values[i]);
        strbuf_add_char(&all, '\0');
    }
    if (all.failed) {
        db_fail(db, DB_FAILED, "out of memory");
        return NULL;
    }
    const char *texts[DB_VALUE_LIMIT];
    for (size_t i = 0; i < query->count; i++)
        texts[i] = query->values[i].type == DB_NULL ? NULL : all.data + starts[i];
    if (waits && !connection->unanswered)
        return PQexecPrepared(connection->handle, name, (int)query->count, texts, NULL, NULL, 0);
    if (PQenterPipelineMode(connection->handle) &&
        PQsendQueryPrepared(connection->handle, name, (int)query->count, texts, NULL, NULL, 0))
        connection->unanswered++;
    else
        postgres_check(db, NULL);
    return waits ? await_answers(db) : NULL;
}

static void defer(struct db *db, const struct db_query *query)
{
    execute(db, query, false);
}

static int64_t run(struct db *db, const struct db_query *query, db_reader *read, void *context)
{
    AUTO_ANSWER PGresult *answer = execute(db, query, true);
    if (!postgres_check(db, answer) || db->state)
        return 0;
    for (int row = 0; read && row < PQntuples(answer); row++)
        for (int column = 0; column < PQnfields(answer); column++)
            read(context, column, PQfname(answer, column), postgres_value(answer, row, column));
    return strtoll(PQcmdTuples(answer), NULL, 10);
}

/* After a deferred statement fails, the server skips the COMMIT and the transaction stays open. */
static void end(struct db *db, bool commit)
{
    if (commit)
        db_run(db, "COMMIT");
    if (PQtransactionStatus(postgres_handle(db)) != PQTRANS_IDLE ||
        ((struct connection *)db->connection)->unanswered)
        run_script(db, "ROLLBACK");
}

static void begin(struct db *db)
{
    defer(db, DB_QUERY("BEGIN ISOLATION LEVEL READ COMMITTED"));
    if (db->mode == DB_ALONE)
        db_run(db, "SELECT pg_advisory_xact_lock(" JUDGE_LOCK ")");
    else if (db->mode == DB_CONCURRENT)
        defer(db, DB_QUERY(SHARE_LOCK));
    else
        defer(db, DB_QUERY(SHARE_LOCK ", set_config('synchronous_commit', 'off', true)"));
    if (db->state)
        end(db, false);
}

static void announce(struct db *db)
{
    db_defer(db, "NOTIFY " POSTGRES_CHANNEL);
}

const struct db_driver postgres_driver = {
    .key_type = "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY",
    .text_type = "TEXT COLLATE \"C\"",
    .concurrent = true,
    .connect = connect_to,
    .disconnect = disconnect,
    .is_lost = is_lost,
    .run = run,
    .defer = defer,
    .run_script = run_script,
    .begin = begin,
    .end = end,
    .announce = announce,
    .listen = postgres_listen,
    .stop_listening = postgres_stop_listening,
    .backup = transfer_to_sqlite,
};
