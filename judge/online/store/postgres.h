/* What the parts of the PostgreSQL driver share. */
#pragma once

#include <libpq-fe.h>

#include "judge/online/store/driver.h"

#define POSTGRES_CHANNEL "tilejudge_jobs"

#define AUTO_ANSWER AUTO(postgres_clear)
void postgres_clear(PGresult **answer);

/* Check PQstatus of what it returns, and PQfinish it either way. */
PGconn *postgres_connect(const char *url);
PGconn *postgres_handle(const struct db *db);

/* Fails `db` unless the answer, which may be NULL, reports success. */
bool postgres_check(struct db *db, const PGresult *answer);
/* As PostgreSQL reads it. It takes only valid UTF-8, so any other byte becomes U+FFFD. */
void postgres_add_value(struct strbuf *out, const struct db_value *value);
/* Any text lasts as long as the answer. */
struct db_value postgres_value(const PGresult *answer, int row, int column);

/* The driver's `listen` and `stop_listening`. */
void *postgres_listen(struct database *database, const char *url);
void postgres_stop_listening(void *listening);
