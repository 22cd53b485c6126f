/*
 * A judge's data folder, which only its owner can enter:
 *
 *     judge.db         the SQLite database
 *     postgresql.json  if there is no judge.db, which PostgreSQL database takes its place
 *     files/           stored files, by hash
 *     work/HOST-N/     one running server's drafts and jobs; whatever is left there may be removed
 */
#pragma once

#include <dirent.h>

#include "judge/online/files/blobs.h"
#include "judge/online/files/folder.h"
#include "judge/online/store/db.h"

#define HOME_DATABASE "judge.db"
#define HOME_MOVED "judge.db.moved"
#define HOME_POSTGRES "postgresql.json"
#define HOME_FILES "files"

/* A zeroed one needs no closing. */
struct home {
    char *folder; /* absolute */
    struct database *database;
    struct blobs blobs;
    char name[FOLDER_NAME_SIZE]; /* HOST-N, once it has a work folder */
    int lock;
    DIR *in_use; /* a SQLite judge's files, locked against a move */
};

/*
 * Opens the folder, with the default course in it. NULL is $TILEJUDGE_DATA, or else tilejudge in
 * $XDG_DATA_HOME or ~/.local/share. Without `create`, one that holds no judge is refused. `url` names a
 * PostgreSQL database; with NULL the folder's own is used, which for a new folder is SQLite.
 */
bool home_open(struct home *home, const char *folder, const char *url, bool create, struct error *error);
/* Opens a SQLite judge that no other process has open, and keeps them out. */
bool home_open_alone(struct home *home, const char *folder, struct error *error);
/* Takes the first work folder that no running server holds, and empties it. */
bool home_take_work(struct home *home, struct error *error);
void home_close(struct home *home);

/* Removes ended sessions, and uploads that nothing has used for a day. */
bool home_sweep(const struct home *home, struct error *error);

struct backup_size {
    uint64_t files, copied, bytes; /* stored files; those of them that the backup lacked, and their size */
};

/* Makes `folder` a data folder as this one is now, or brings an earlier backup there up to date. */
bool home_backup(const struct home *home, const char *folder, struct backup_size *size, struct error *error);
