/* From a submission as it was handed in to plain files. */
#pragma once

#include "judge/grading/language.h"
#include "judge/grading/stage.h"

/* Adds a folder's contents, an archive's contents or one file to the stage. */
bool unpack(struct stage *stage, const char *submission, const struct languages *languages);

enum archive_outcome {
    ARCHIVE_UNPACKED,
    ARCHIVE_REFUSED, /* the verdict is set */
    ARCHIVE_NONE,    /* the file is no archive, and nothing was done */
};

/* Zip, 7z, rar and tar, the last plain or compressed. `name` is for messages. */
enum archive_outcome unpack_archive(struct stage *stage, int fd, const char *name);
