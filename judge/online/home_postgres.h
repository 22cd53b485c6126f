/*
 * A data folder whose database is in PostgreSQL. Its HOME_POSTGRES is {"format", "id", "url"}. The database
 * has the same id, so that neither is ever used with another's; the URL has no password.
 */
#pragma once

#include "judge/online/home.h"

/* `url` may be NULL, for the folder's own. With `create`, an unused folder takes an unused database. */
struct database *home_open_postgres(const char *folder, const char *url, bool create, struct error *error);

struct move {
    char *url; /* with no password; the caller frees it */
    int64_t rows;
};

/*
 * Moves the SQLite judge of `folder`, which is as for home_open, into an unused PostgreSQL database. The
 * SQLite file is left as HOME_MOVED. After a failure the folder is the SQLite judge that it was.
 */
bool home_move(const char *folder, const char *url, struct move *move, struct error *error);
