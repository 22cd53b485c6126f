/* Walking, copying and removing trees that untrusted code made. No link is ever followed. */
#pragma once

#include <sys/stat.h>

#include "sandbox/process/system.h"

enum {
    TREE_DEPTH_LIMIT = 64
};

struct tree_entry {
    int parent;
    const char *name;
    const char *path; /* from the root of the walk */
    struct stat status;
};

struct tree_walk {
    /* Sees a folder before what is in it. Returning false ends the walk. */
    bool (*visit)(const struct tree_entry *entry, void *context);
    void *context;
    bool force;      /* give ourselves permission to enter folders: for a box's tree, never for a user's */
    char path[4096]; /* after a failure, where it was */
};

/* Entries that vanish meanwhile are passed over. Too deep or long a path fails with ENAMETOOLONG. */
bool tree_walk(int root, struct tree_walk *walk);

/* Opens what an O_PATH descriptor stands for, first adding the owner's rights if they were taken away. */
int tree_reopen(int handle, int flags);

/* Makes `path`, which must not exist, a copy of `source` with mode 644 or 755. Owner 0 means ourselves. */
bool tree_copy_file(int source, int folder, const char *path, uid_t owner);

/* Removes a folder and all in it, however deep. Nothing may be writing there. */
bool tree_remove(int parent, const char *name);
