/* Copies folders and unpacks archives into a stage. */
#pragma once

#include "judge/language/inventory.h"
#include "judge/submission/stage.h"

/* Adds a folder's contents, an archive's contents or one file to the stage. */
bool unpack(struct stage *stage, const char *path, const struct languages *languages);

/* ---- Shared by the readers of folders and of archives ---- */

/* A Python virtual environment, whatever its name, is left out: these parts of a folder with this marker. */
#define ENVIRONMENT_MARKER "pyvenv.cfg"
extern const char *const environment_parts[]; /* ends with NULL */

extern const char *const archive_extensions[]; /* ends with NULL */

enum archive_outcome {
    ARCHIVE_UNPACKED,
    ARCHIVE_REFUSED, /* the verdict is set */
    ARCHIVE_NONE,    /* the file is no archive, and nothing was done */
};

/* Zip, 7z, rar and tar, the last plain or compressed. A damaged one is refused. `name` is for messages. */
enum archive_outcome unpack_archive(struct stage *stage, int fd, const char *name);
