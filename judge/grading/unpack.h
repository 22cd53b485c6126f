/* From a submission as it was handed in to plain files. */
#pragma once

#include "judge/grading/inventory.h"
#include "judge/grading/stage.h"

/* Adds a folder's contents, an archive's contents or one file to the stage. */
bool unpack(struct stage *stage, const char *submission, const struct languages *languages);

/* Where the staged `files` hold no program but one archive, as a course site's download does: that one. */
const struct item *unpack_find_inner(const struct inventory *files);
/* Puts its contents in its place. */
bool unpack_inner(struct stage *stage, const struct item *archive);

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

/* Zip, 7z, rar and tar, the last plain or compressed. `name` is for messages. */
enum archive_outcome unpack_archive(struct stage *stage, int fd, const char *name);
