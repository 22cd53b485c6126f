/*
 * The folder that a submission is unpacked into. Everything enters through here, so it only ever holds plain
 * folders and regular files, within the limits, and the judge can then use its paths without fear.
 */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "judge/language/inventory.h"
#include "judge/result/result.h"

enum {
    STAGE_ENTRY_LIMIT = 10000,
    STAGE_DEPTH_LIMIT = 32,
    STAGE_PATH_LIMIT = 1024, /* bytes */
};

/* Set the first three. A function that fails has set CE or JE in the result. */
struct stage {
    const char *folder;
    double limit_mb;
    struct result *result;
    enum box_tier tier;  /* for a program that helps to unpack; the best box if it is not set */
    bool all_executable; /* since browsers and zips from Windows do not say which files are */
    /* Bytes of documents, native code and archives that may still come without counting toward the limit. */
    uint64_t spare;
    uint64_t bytes, entries;
    char name[STAGE_PATH_LIMIT + 1]; /* the current entry, normalised */
    char path[PATH_MAX];             /* and where it goes */
};

/* Whether an entry is a link that only an editor reads. It is left out, and never followed. */
bool stage_is_idle_link(const char *name, mode_t mode);

/* Starts an entry with this path and mode, and makes its folders. A file then needs one of the next two. */
bool stage_enter(struct stage *stage, const char *name, mode_t mode);

/* `read` gives the next bytes, 0 at the end, or -1, and then the caller sets the verdict. `size` may be 0. */
bool stage_write(struct stage *stage, mode_t mode, uint64_t size,
                 ssize_t (*read)(void *source, void *bytes, size_t length), void *source);
/* From a file on this machine. A large one is linked, not copied, where that is possible. */
bool stage_copy(struct stage *stage, int fd);

/* Moves a file here from another stage, over any that has this name. */
bool stage_move(struct stage *stage, const char *from, const char *name);

/* Counts a file that lies elsewhere toward the limit. */
void stage_count(struct stage *stage, const struct item *item);

/* Opens a file that is already staged, or gives -1. Sets no verdict. */
int stage_open(const struct stage *stage, const char *name);

/* Sets JE, with errno, for a file that the judge could not read. Always false. */
bool stage_cannot_read(const struct stage *stage, const char *name);
/* Refuses the submission for its size: `bytes` is at least what it takes. */
bool stage_refuse_size(struct result *result, const char *name, uint64_t bytes, double limit_mb);

/* The largest size that the problem allows a submission in any language. */
double stage_limit_mb(const struct problem *problem);
