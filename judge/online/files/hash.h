/* What names a file's content: BLAKE2b of 256 bits, in hex, as `b2sum -l 256` prints it. */
#pragma once

#include <sodium.h>
#include <stdbool.h>

enum {
    HASH_LENGTH = 64
};

struct hash {
    char text[HASH_LENGTH + 1];
};

struct hasher {
    crypto_generichash_state state;
};

void hasher_start(struct hasher *hasher);
void hasher_add(struct hasher *hasher, const void *bytes, size_t length);
struct hash hasher_end(struct hasher *hasher);

struct hash hash_of(const void *bytes, size_t length);
/* Of the rest of a file. On failure errno has the cause. */
bool hash_of_file(int fd, struct hash *hash);

/* Takes NULL. */
bool hash_is_valid(const char *text);
