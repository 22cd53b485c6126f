/* The judge's own temporary folders, under $TMPDIR or /tmp. */
#pragma once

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

/* Removes a folder and all in it, following no link. */
void scratch_remove(const char *folder);
