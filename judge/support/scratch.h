/* The judge's own temporary files, under $TMPDIR or /tmp. */
#pragma once

#include <stdint.h>

#include "validator/support/cleanup.h"
#include "validator/support/error.h"

/* A private folder. It is locked while in use, so one that a killed judge left is known and swept away. */
struct scratch {
    char *path; /* NULL when there is none */
    int lock;
};

bool scratch_open(struct scratch *scratch, struct error *error);
/* Removes it with all that it holds. Does nothing to a zeroed one. */
void scratch_close(struct scratch *scratch);

/* A file with no name, open to write and read. NULL, with errno, on failure. */
FILE *scratch_file(void);

/* Removes a folder and all in it, following no link. */
void scratch_remove(const char *folder);

/* Copies the rest of `from`. On failure errno has the cause, which is EFBIG past `limit` bytes. */
bool scratch_copy(int from, int to, uint64_t limit);

/* Where all of these are made: $TMPDIR, or else /tmp. */
const char *scratch_parent(void);
