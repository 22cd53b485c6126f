/*
 * Reads the entries of a zip, 7z, rar or tar, and fails if any part of the archive is damaged or missing.
 * Damage can show as late as the end, so nothing that was read may be used until reader_next has given that.
 *
 *     while (reader_next(reader, &entry))
 *         while (reader_data(reader, block, sizeof block) > 0)
 *             ...
 *     if (file.failed)
 *         ...
 *
 * Names are converted to the thread's locale, which should be UTF-8.
 */
#pragma once

#include <sys/types.h>

#include "judge/submission/archive/packed_file.h"

struct reader;

/* The texts last until the next entry. */
struct reader_entry {
    const char *name;      /* UTF-8 if the archive declares its encoding, and otherwise the bytes as stored */
    const char *hard_link; /* its target, or NULL */
    mode_t mode;
    uint64_t size; /* as declared; 0 if not known */
};

/*
 * `limit` bounds all the bytes that are decompressed, also those of entries that the caller does not read.
 * `tier` is for unzip's box. On failure returns NULL, and `*is_archive` says if the file starts like an
 * archive.
 */
struct reader *reader_open(struct packed_file *file, uint64_t limit, enum box_tier tier, bool *is_archive);

/* Checks what is left of the current entry, and goes to the next. False at the end, and on failure. */
bool reader_next(struct reader *reader, struct reader_entry *entry);

/* The next bytes of a regular file. Returns their count, 0 at its end, or -1. */
ssize_t reader_data(struct reader *reader, void *bytes, size_t length);

void reader_close(struct reader *reader);
