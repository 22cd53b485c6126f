/*
 * Makes a shared file behave as a copied one. In the box it is a link to the read-only original, and the
 * first write puts a private copy in the link's place.
 *
 * Opening a file for both reading and writing is no write yet: it is what std::fstream does by default. The
 * command gets a *loan*: a read-only descriptor with one of a few reserved numbers. A filter can see numbers,
 * so it passes the watcher each call that could write through a loan. The watcher then makes the copy, puts
 * it behind the same number at the same offset, and lets the call go on. Reading costs nothing more.
 */
#pragma once

#include "sandbox/isolation/caller.h"
#include "sandbox/isolation/filter.h"

struct loan {
    const struct shared_file *share;
    int link; /* O_PATH, as is the next; both follow their file when it is renamed */
    int copy; /* -1 until there is one */
};

/* Set `disk_allowance` in a zeroed one. */
struct copy_on_write {
    uint64_t *disk_allowance; /* grows by a shared file's size when that is first replaced */
    struct loan loans[FILTER_LOAN_COUNT];
    size_t loan_count;
    unsigned copy_count;
    bool replaced[FOLDER_SHARE_LIMIT];
    const char *problem; /* why a copy failed through no fault of the command, or NULL */
};

/* These return an answer of caller.h. */

/* The caller opens an absolute path for writing. It need not lead to a shared file. */
int copy_on_write_open(struct copy_on_write *state, const struct caller *caller, const char *path, int flags);
/* The caller writes through, maps or duplicates a descriptor with a reserved number. */
int copy_on_write_use(struct copy_on_write *state, const struct caller *caller, int fd);
/* F_GETFL for such a descriptor. */
int copy_on_write_flags(const struct copy_on_write *state, const struct caller *caller, int fd);

void copy_on_write_free(struct copy_on_write *state);
