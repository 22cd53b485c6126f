/*
 * Files stored once, by hash, as FOLDER/ab/abcd... A stored file is whole, on disk and never changed, so
 * several servers can share the folder. Where a function fails, errno has the cause as well.
 *
 * A file is stored before the database refers to it, and meanwhile it may look like an unused upload with the
 * same content. So every function that stores a file sets its time of modification, even if the file was
 * there, and blobs_remove_old spares a file whose time is recent. Both hold that file's lock while they do
 * it: either the removal sees the new time, or the store finds no file and writes it again.
 */
#pragma once

#include <limits.h>
#include <stdint.h>

#include "judge/support/hash.h"
#include "validator/support/path.h"
#include "validator/support/strbuf.h"

struct blobs {
    char *folder;
    char *work;       /* this process's own, on the same file system, for drafts and temporary folders */
    uint64_t reserve; /* bytes of the disk that are left for the database and for results */
};

struct path blobs_path(const struct blobs *blobs, const char *hash);
bool blobs_have(const struct blobs *blobs, const char *hash);
/* The same, and it marks the file as stored now. */
bool blobs_touch(const struct blobs *blobs, const char *hash);
/* Makes FOLDER.lock, which holds the files' locks. Without it, blobs_remove_old removes nothing. */
bool blobs_allow_removal(const struct blobs *blobs, struct error *error);
/* Removes the file, unless it has been stored since `before` (seconds since 1970) or is being stored. */
void blobs_remove_old(const struct blobs *blobs, const char *hash, int64_t before);
/* Whether the reserve would still be free after this many more bytes. */
bool blobs_have_room(const struct blobs *blobs, int64_t bytes);

typedef bool blobs_visitor(void *context, const char *hash, struct error *error);
/* Visits every stored file, until a visit fails. */
bool blobs_each(const struct blobs *blobs, blobs_visitor *visit, void *context, struct error *error);

/* A file on its way in. Zeroed, it needs no closing. */
struct blob_draft {
    struct hasher hasher;
    char *path;
    int fd;
    uint64_t size;
    struct hash hash; /* once it is finished */
};

bool blob_draft_open(const struct blobs *blobs, struct blob_draft *draft, struct error *error);
bool blob_draft_write(struct blob_draft *draft, const void *bytes, size_t length, struct error *error);
/* The slow half of storing it: it sets the hash, and syncs content that is new. */
bool blob_draft_finish(const struct blobs *blobs, struct blob_draft *draft, struct error *error);
bool blob_draft_store(const struct blobs *blobs, struct blob_draft *draft, struct error *error);
void blob_draft_close(struct blob_draft *draft);

bool blobs_add_bytes(const struct blobs *blobs, const void *bytes, size_t length, struct hash *hash,
                     struct error *error);
bool blobs_add_file(const struct blobs *blobs, const char *path, struct hash *hash, uint64_t *size,
                    struct error *error);

/*
 * Checks a file against its hash. A damaged one is renamed to NAME.damaged, so that the same content can be
 * stored again.
 */
bool blobs_verify(const struct blobs *blobs, const char *hash, struct error *error);

/* Verifies it, and makes a new file with its content: a hard link if it is large and need not run, or else a
 * copy. */
bool blobs_place(const struct blobs *blobs, const char *hash, const char *path, bool executable,
                 struct error *error);

/* A new, empty folder in `work`. Declare it as AUTO(work_folder_remove). */
char *work_folder_make(const struct blobs *blobs, struct error *error);
void work_folder_remove(char **folder);
