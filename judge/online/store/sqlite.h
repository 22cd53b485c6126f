/* What a transfer needs of the SQLite driver. */
#pragma once

#include <sqlite3.h>

#include "judge/online/store/driver.h"

sqlite3 *sqlite_handle(const struct db *db);
/* Fails `db` unless the code is SQLITE_OK or SQLITE_DONE. */
bool sqlite_check(struct db *db, int code);

/* Any text must last until the statement has run, or lasts until its next row. */
int sqlite_bind(sqlite3_stmt *statement, int index, const struct db_value *value);
struct db_value sqlite_value(sqlite3_stmt *statement, int column);
