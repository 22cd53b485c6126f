/*
 * Copying a whole judge between SQLite and PostgreSQL, a row at a time. Ids are kept, and so is the next that
 * each table gives. The tables are those of the schema, in the order that it makes them, so a table may refer
 * only to earlier ones.
 */
#pragma once

#include "judge/online/store/db.h"

/* In a transaction of each, into tables that are empty. Returns the number of rows. Either may fail. */
int64_t transfer_to_postgres(struct db *sqlite, struct db *postgres);

/* As the database is at one moment, into a new or empty file. It holds up no writer. */
void transfer_to_sqlite(struct db *postgres, const char *path);
