/* Whole files, in and out. */
#pragma once

#include <stdint.h>

#include "validator/support/strbuf.h"

/* Adds the file's bytes to `out`. A file of more than `limit` bytes is refused without reading the rest. */
bool file_read(const char *path, size_t limit, struct strbuf *out, struct error *error);
/* Adds at most its first `limit` bytes. */
bool file_read_start(const char *path, size_t limit, struct strbuf *out, struct error *error);

/* Writes all of it, through interruptions and short writes. On failure errno has the cause. */
bool file_write_all(int fd, const void *bytes, size_t length);
/* Copies the rest of `from`. On failure errno has the cause, which is EFBIG past `limit` bytes. */
bool file_copy_rest(int from, int to, uint64_t limit);

/*
 * A file being replaced. What is written to `fd` takes the place of `path` only at file_draft_commit, whole
 * and on disk, so a failure or a kill leaves the old file as it was. A device or a pipe is written directly.
 */
struct file_draft {
    int fd;
    char *path;
    char *temporary;
};

#define FILE_DRAFT_INIT                                                                                      \
    {                                                                                                        \
        .fd = -1                                                                                             \
    }

bool file_draft_open(struct file_draft *draft, const char *path, struct error *error);
bool file_draft_write(struct file_draft *draft, const void *bytes, size_t length, struct error *error);
bool file_draft_commit(struct file_draft *draft, struct error *error);
/* Frees it, and removes what was not committed. Use as AUTO(file_draft_close). */
void file_draft_close(struct file_draft *draft);

/* A draft, written and committed in one step. */
bool file_replace(const char *path, const void *bytes, size_t length, struct error *error);
/* The same from a strbuf. One that ran out of memory is an error, and replaces nothing. */
bool file_replace_text(const char *path, const struct strbuf *text, struct error *error);

/* Removes the drafts of `path` that killed processes left. Nobody else may be writing it. */
void file_remove_drafts(const char *path);
/* Removes those and the file, if it is there. */
bool file_remove(const char *path, struct error *error);

/* Renames a file to PATH.old, or if that is taken to PATH.old2, and so on. Returns that path, to be freed. */
char *file_set_aside(const char *path, struct error *error);

/* Whether it is a folder, or a link to one. */
bool file_is_folder(const char *path);
/* Makes a folder and those above it, where they are missing. */
bool file_make_folders(const char *folder, struct error *error);
