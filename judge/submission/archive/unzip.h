/*
 * The contents of a zip's entries, one after another, from "unzip -p" in a box. It is for Deflate64, which
 * Windows Explorer uses for large files and libarchive cannot read. unzip writes no file, and only runs as
 * far as it is read. The caller knows the sizes of the entries, and checks their CRCs.
 */
#pragma once

#include "judge/submission/archive/packed_file.h"
#include "judge/support/scratch.h"

#define UNZIP_FIX "sudo apt-get install unzip"

/* Start with a zeroed one, and close it even after a failure. */
struct unzip {
    struct packed_file *file;
    struct scratch scratch;
    struct box *box;
};

/* `bytes` is the most that will be read. It sets the time limit. */
bool unzip_start(struct unzip *unzip, struct packed_file *file, uint64_t bytes, enum box_tier tier);

/* Returns the count of bytes, or -1. An end of the output is a failure. `length` is not 0. */
ssize_t unzip_read(struct unzip *unzip, void *bytes, size_t length);

void unzip_close(struct unzip *unzip);

/* Whether unzip runs in a box here. */
bool unzip_works(enum box_tier tier);
