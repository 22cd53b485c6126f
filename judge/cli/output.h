/*
 * The check that every command makes, before its work, of a path that it is told to write. docs/install.md
 * states the rule. The files in a folder of results are guarded by judge/support/checksums.h.
 */
#pragma once

#include "validator/support/strbuf.h"

struct output {
    const char *path;
    const char *option; /* that names it, such as "--out" */
    const char *kind;   /* finishes "it is not ...", as in "a log that play wrote" */
    /* Tells from a file's first 4 MB whether it is of that kind. */
    bool (*is_kind)(const struct output *output, const struct strbuf *start);
    const void *context;   /* for is_kind */
    const char *inputs[5]; /* what the command reads; any may be NULL, or name no file */
};

/*
 * Refuses a path that is an input, belongs to a folder that tilejudge manages, or holds a file of another
 * kind. An empty file, a device and a pipe may always be written.
 */
bool output_check(const struct output *output, struct error *error);

/* Only the first of those checks, for one input. */
bool output_check_input(const char *path, const char *input, const char *option, struct error *error);

enum managed_folder {
    MANAGED_NONE,
    MANAGED_CLASS,
    MANAGED_TOURNAMENT,
    MANAGED_DATA,
    MANAGED_ARENA,
    MANAGED_RESULT,
};

/*
 * Only the second, for a file or a folder that need not exist. A command that manages folders itself passes
 * their kind as `own`, and any other MANAGED_NONE.
 */
bool output_check_place(const char *path, enum managed_folder own, struct error *error);

/*
 * Keeps other commands off one output. It is a hidden file beside the output, which is there only while the
 * lock is held; one that a killed command left is taken over. A zeroed one is not held.
 */
struct output_lock {
    char *path;
    int fd;
};

#define AUTO_OUTPUT_LOCK AUTO(output_unlock)

/* Does not wait. It also fails if the output's folder cannot be written. A device or a pipe needs no lock. */
bool output_lock(struct output_lock *lock, const char *path, struct error *error);
void output_unlock(struct output_lock *lock);

/* Makes a folder and locks it until *fd is closed. It adds no file, as the folder may lie within a
 * submission. */
bool output_lock_folder(int *fd, const char *folder, struct error *error);
