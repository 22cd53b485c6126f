#include "judge/online/files/hash.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void hasher_start(struct hasher *hasher)
{
    crypto_generichash_init(&hasher->state, NULL, 0, HASH_LENGTH / 2);
}

void hasher_add(struct hasher *hasher, const void *bytes, size_t length)
{
    crypto_generichash_update(&hasher->state, bytes, length);
}

struct hash hasher_end(struct hasher *hasher)
{
    unsigned char bytes[HASH_LENGTH / 2];
    crypto_generichash_final(&hasher->state, bytes, sizeof bytes);
    struct hash hash;
    sodium_bin2hex(hash.text, sizeof hash.text, bytes, sizeof bytes);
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
    char block[1 << 16];
    ssize_t length;
    while ((length = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) > 0)
        hasher_add(&hasher, block, length);
    *hash = hasher_end(&hasher);
    return length == 0;
}

bool hash_is_valid(const char *text)
{
    return text && strspn(text, "0123456789abcdef") == HASH_LENGTH && !text[HASH_LENGTH];
}
