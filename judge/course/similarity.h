/*
 * Finds sources that are the same. A print is the hash of a run of tokens, with names, strings, comments and
 * layout taken out, so none of those hides a copy. Games are never compared: a fixed seed makes them alike.
 */
#pragma once

#include "judge/submission/inventory.h"

enum {
    PRINT_TOKENS = 16,
    PRINT_LIMIT = 50000,   /* for one submission; past it, the smallest hashes stand for all */
    LIKENESS_LEAST = 60,   /* prints in common, below which nothing is said */
    LIKENESS_PERCENT = 70, /* of their own prints */
};

/* A set of uint32_t. Zeroed when empty. */
struct prints {
    struct strbuf hashes; /* ascending, once sealed */
};

/* Adds a file's prints. `hash_comments` is for a language in which # starts one. */
void prints_add(struct prints *prints, const struct strbuf *text, bool hash_comments);
/* Adds those of a project's sources and headers. */
void prints_add_project(struct prints *prints, const struct inventory *files);
/* Call it after adding. */
void prints_seal(struct prints *prints);
void prints_free(struct prints *prints);

/* Eight hexadecimal digits a print. */
void prints_write(struct strbuf *out, const struct prints *prints);
bool prints_read(const char *text, struct prints *prints);

struct likeness {
    int group;   /* the lowest index in its group; -1 if it is like no other */
    int percent; /* in common with the one that it is most like */
};

/*
 * Fills in one likeness for each set. What is in `starter` does not count, nor does what so many different
 * submissions have that it must have been handed out. False if memory ran out.
 */
bool likeness_find(const struct prints *const *sets, size_t count, const struct prints *starter,
                   struct likeness *found);
