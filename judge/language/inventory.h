/* The files of an unpacked or built submission, and what each one is. */
#pragma once

#include "judge/language/language.h"

#define SETTINGS_FILE "submission.json"

enum content {
    CONTENT_DATA,
    CONTENT_SOURCE,
    CONTENT_HEADER,
    CONTENT_SCRIPT,     /* of no known language: a shell script, say */
    CONTENT_BUILD_FILE, /* a makefile or the like */
    CONTENT_EXECUTABLE,
    CONTENT_OBJECT,  /* other native code: an object file or a library */
    CONTENT_FOREIGN, /* native code for macOS or Windows */
};

struct item {
    char *path; /* from the folder */
    uint64_t size;
    enum content content;
    /*
     * Of a source, or of a build system's marker; else NULL. A file in an optional language keeps it even
     * where it counts as data, so that submission.json can choose that language.
     */
    const struct language *language;
    struct strbuf text; /* of code, up to a limit; empty otherwise */
};

struct inventory {
    char *folder;
    struct item *item; /* with the next three, a vector (vec.h) that is sorted by path */
    size_t count, capacity;
    bool failed;
};

#define AUTO_INVENTORY AUTO(inventory_free)
#define FOREACH_ITEM(each, inventory)                                                                        \
    for (const struct item *(each) = (inventory)->item;                                                      \
         (each) && (each) < (inventory)->item + (inventory)->count; (each)++)

/* Replaces what it held. The folder must be the judge's own: a stage, or a tree taken from a box. */
bool inventory_scan(struct inventory *inventory, const char *folder, const struct languages *languages,
                    struct error *error);
void inventory_free(struct inventory *inventory);

const struct item *inventory_find(const struct inventory *inventory, const char *path);

/* A report, a picture or a log: something that no program is expected to read. */
bool item_is_document(const struct item *item);
/* Of those, one that only people read, such as a PDF. */
bool item_is_report(const struct item *item);

enum {
    CONTENT_START_SIZE = 32
};

/* As far as a file's first bytes tell, padded with zeros to that size: native code, a script or data. */
enum content content_by_bytes(const char *path, const unsigned char *start);

/* The folders between the top and the file. */
size_t item_depth(const struct item *item);
