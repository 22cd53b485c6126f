/*
 * A folder as a list of stored files: a JSON array of {"path", "hash", "size", "executable"}, sorted by path.
 * The list is itself stored as a file, so one hash names a whole submission or one version of a problem.
 */
#pragma once

#include "judge/online/files/blobs.h"
#include "validator/support/json.h"

enum {
    TREE_FORMAT = 1,
    TREE_FILE_LIMIT = 10000,     /* that a person hands in */
    TREE_BYTE_LIMIT = 256 << 20, /* of a stored list */
};

void tree_add(cJSON *files, const char *path, const char *hash, uint64_t size, bool executable);
const cJSON *tree_find_file(const cJSON *files, const char *path);

/* Sorts it, and refuses a path that is not plainly relative, a bad hash, and two files in one place. */
bool tree_check(cJSON *files, struct error *error);

/* Of a checked list. */
bool tree_store(const struct blobs *blobs, const cJSON *files, struct hash *hash, struct error *error);
cJSON *tree_load(const struct blobs *blobs, const char *hash, struct error *error);
/* Whether a stored list has a file with this hash. Much quicker than loading it. */
bool tree_names_file(const struct blobs *blobs, const char *tree, const char *hash);

/* What a walk does with each regular file. `name` is its path from the top. */
typedef bool tree_visitor(void *context, const char *path, const char *name, bool executable,
                          struct error *error);
/* Leaves out clutter such as .git, and the top-level name `skip` unless that is NULL. Links are refused. */
bool tree_walk_folder(const char *folder, const char *skip, tree_visitor *visit, void *context,
                      struct error *error);

/* Stores the files that tree_walk_folder finds, and returns their checked list. */
cJSON *tree_from_folder(const struct blobs *blobs, const char *folder, const char *skip, struct error *error);
/*
 * Writes a checked list's files into a folder, which is made if need be. They replace any of the same path.
 */
bool tree_to_folder(const struct blobs *blobs, const cJSON *files, const char *folder, struct error *error);
