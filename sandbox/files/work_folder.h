/* The caller's folder: listed once, and then laid out in the box, by copy or by link. */
#pragma once

#include "sandbox/process/system.h"

enum {
    FOLDER_SHARE_SIZE = 1 << 20, /* bytes, from which a file is shared */
    FOLDER_ENTRY_LIMIT = 100000,
    FOLDER_SHARE_LIMIT = 4096,
    FOLDER_SMALL_FILES_LIMIT = 1 << 30, /* bytes */
};

struct folder_entry {
    char *path; /* within the folder */
    bool is_folder;
};

struct shared_file {
    char *source;     /* the original, by its absolute path */
    const char *path; /* the end of `source`: its path within the folder */
    char *link;       /* what the link in the box holds */
};

/* A zeroed one is empty. */
struct folder {
    char *root;
    struct folder_entry *entries; /* to be copied; a folder comes before what is in it */
    struct shared_file *shares;
    size_t entry_count, share_count;
    uint64_t copied_bytes, shared_bytes; /* in whole pages */
};

/* The room that a file of this size takes in a tmpfs. */
uint64_t folder_whole_pages(uint64_t size);

/* With `owner` other than 0, only what any user can read is shared; with BOX_TIER_NONE, nothing. */
bool folder_list(struct folder *folder, const char *root, enum box_tier tier, uid_t owner,
                 struct box_error *error);

/* Fills the working directory. A share whose `link` is NULL is copied. */
bool folder_lay_out(const struct folder *folder, int work, uid_t owner, struct box_error *error);

/* The share that `name` is a link to, or NULL. With "" for `name`, `parent` is the link. */
const struct shared_file *folder_find_share(const struct folder *folder, int parent, const char *name);

void folder_free(struct folder *folder);
