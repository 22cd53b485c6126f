/*
 * Finds sources that are the same. A fingerprint is the hash of a run of tokens, with names, strings,
 * comments and layout taken out, so changing those does not hide a copy. Games are never compared: a fixed
 * seed makes them alike.
 */
#pragma once

#include "judge/language/inventory.h"
#include "validator/support/vec.h"

enum {
    FINGERPRINT_TOKENS = 16,
    FINGERPRINT_LIMIT = 50000, /* for one submission; past it, the smallest hashes stand for all */
    SIMILARITY_LEAST = 60,     /* fingerprints in common, below which nothing is said */
    SIMILARITY_PERCENT = 70,   /* of their own fingerprints */
};

/* A set. Zeroed when empty. */
struct fingerprints {
    VEC(uint32_t) hashes; /* ascending, once sorted */
};

/* Adds a file's fingerprints. `hash_comments` is for a language in which # starts one. */
void fingerprints_add(struct fingerprints *fingerprints, const struct strbuf *text, bool hash_comments);
/* Adds those of a project's sources and headers. */
void fingerprints_add_project(struct fingerprints *fingerprints, const struct inventory *files);
/* Call it after adding. It also drops duplicates. */
void fingerprints_sort(struct fingerprints *fingerprints);
void fingerprints_free(struct fingerprints *fingerprints);

/* Eight hexadecimal digits a fingerprint. */
void fingerprints_write(struct strbuf *out, const struct fingerprints *fingerprints);
bool fingerprints_read(const char *text, struct fingerprints *fingerprints);

struct similarity {
    int group;   /* the lowest index in its group; -1 if it is like no other */
    int percent; /* in common with the one that it is most like */
};

/*
 * Fills in one similarity for each set. What is in `starter` does not count, nor does what so many different
 * submissions have that it must have been handed out. False if memory ran out.
 */
bool similarity_find(const struct fingerprints *const *sets, size_t count, const struct fingerprints *starter,
                     struct similarity *found);
