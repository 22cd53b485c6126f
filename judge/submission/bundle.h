/* A small tree of files in memory, such as a starter, which can be written as a folder or as a zip. */
#pragma once

#include "judge/support/hash.h"
#include "judge/support/string_list.h"
#include "validator/support/vec.h"

enum {
    BUNDLE_FILE_LIMIT = 1000,
    BUNDLE_BYTE_LIMIT = 64 << 20,
    BUNDLE_DEPTH_LIMIT = 16,
};

struct bundle_file {
    char *path; /* from the top, with slashes */
    struct strbuf content;
    bool executable;
};

/* A zeroed one is empty. */
struct bundle {
    VEC(struct bundle_file);
};

#define AUTO_BUNDLE AUTO(bundle_free)
void bundle_free(struct bundle *bundle);

/* Adds an empty file, whose address is valid until the next is added. NULL if there is no room. */
struct bundle_file *bundle_add(struct bundle *bundle, const char *path, struct error *error);
/* NULL if it has no file with this path. */
struct bundle_file *bundle_find(const struct bundle *bundle, const char *path);
/* Adds the size, path and content of each file, as if the files were in `folder`. */
void bundle_hash(const struct bundle *bundle, const char *folder, struct hasher *hasher);
/*
 * Adds a folder's files, over any of the same path, except the clutter that grading ignores. Refuses links.
 */
bool bundle_read(struct bundle *bundle, const char *folder, struct error *error);

/* Adds the names in one folder, sorted, except the same clutter. */
bool bundle_list_folder(const char *folder, struct string_list *names, struct error *error);

/* Into a folder that is empty or is made here. Nothing is ever overwritten. */
bool bundle_write(const struct bundle *bundle, const char *folder, struct error *error);
/* One file, whose folders are made here. Nothing is ever overwritten. */
bool bundle_write_file(const struct bundle_file *file, const char *folder, struct error *error);
/* Adds a zip archive to `out`, with every file inside a folder named `top`. */
bool bundle_zip(const struct bundle *bundle, const char *top, struct strbuf *out, struct error *error);

/* Adds a list of the paths to an object. */
void bundle_add_json(cJSON *object, const char *key, const struct bundle *bundle);
