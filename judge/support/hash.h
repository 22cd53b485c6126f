/* What names a file's content: BLAKE2b of 256 bits, in hex, as `b2sum -l 256` prints it. */
#pragma once

#include <sodium.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    HASH_LENGTH = 64
};

struct hash {
    char text[HASH_LENGTH + 1];
};

struct hasher {
    crypto_generichash_state state;
    size_t bytes;
};

void hasher_start(struct hasher *hasher);
/* For a hash of 32 to HASH_LENGTH digits. */
void hasher_start_short(struct hasher *hasher, size_t digits);
void hasher_add(struct hasher *hasher, const void *bytes, size_t length);
/* Adds the rest of a file, or stops in the block that reaches `limit`. Returns the bytes added, or -1. */
int64_t hasher_add_file(struct hasher *hasher, int fd, int64_t limit);
struct hash hasher_end(struct hasher *hasher);

struct hash hash_of(const void *bytes, size_t length);
/* Of the rest of a file. On failure errno has the cause. */
bool hash_of_file(int fd, struct hash *hash);

/* Takes NULL. */
bool hash_is_valid(const char *text);
