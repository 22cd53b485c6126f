#include "judge/support/hash.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void hasher_start_short(struct hasher *hasher, size_t digits)
{
    hasher->bytes = digits / 2;
    crypto_generichash_init(&hasher->state, NULL, 0, hasher->bytes);
}

void hasher_start(struct hasher *hasher)
{
    hasher_start_short(hasher, HASH_LENGTH);
}

void hasher_add(struct hasher *hasher, const void *bytes, size_t length)
{
    crypto_generichash_update(&hasher->state, bytes, length);
}

int64_t hasher_add_file(struct hasher *hasher, int fd, int64_t limit)
{
    char block[1 << 16];
    int64_t total = 0;
    ssize_t length = 0;
    for (; total < limit && (length = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) > 0; total += length)
        hasher_add(hasher, block, length);
    return length < 0 ? -1 : total;
}

struct hash hasher_end(struct hasher *hasher)
{
    unsigned char bytes[HASH_LENGTH / 2];
    crypto_generichash_final(&hasher->state, bytes, hasher->bytes);
    struct hash hash;
    sodium_bin2hex(hash.text, sizeof hash.text, bytes, hasher->bytes);
    return hash;
}

struct hash hash_of(const void *bytes, size_t length)
{
    struct hasher hasher;
    hasher_start(&hasher);
    hasher_add(&hasher, bytes, length);
    return hasher_end(&hasher);
}

bool hash_of_file(int fd, struct hash *hash)
{
    struct hasher hasher;
    hasher_start(&hasher);
    const bool read = hasher_add_file(&hasher, fd, INT64_MAX) >= 0;
    *hash = hasher_end(&hasher);
    return read;
}

bool hash_is_valid(const char *text)
{
    return text && strspn(text, "0123456789abcdef") == HASH_LENGTH && !text[HASH_LENGTH];
}
