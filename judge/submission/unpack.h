/* From a submission as it was handed in to plain files. */
#pragma once

#include "judge/submission/inventory.h"
#include "judge/submission/stage.h"

/* Makes the folder and a stage in it. The class is not known yet, so it allows the problem's larger size. */
bool unpack_begin(struct stage *stage, const char *folder, const struct problem *problem,
                  struct result *result);

/* Adds a folder's contents, an archive's contents or one file to the stage. */
bool unpack(struct stage *stage, const char *path, const struct languages *languages);

/*
 * Lists and tidies what was staged: `files->folder` is then the project's top. Where that is no program but
 * one archive, as in a course site's download, the archive's contents take its place.
 */
bool unpack_settle(struct stage *stage, const struct languages *languages, struct inventory *files);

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
