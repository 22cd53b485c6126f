/*
 * FNV-1a, taking 32 bits a step instead of 8. It tells networks apart and shows damage; it is no defence
 * against forgery. It is not libsodium's because the front program does without that library.
 */
#pragma once

#include <stdint.h>
#include <string.h>

#define FINGERPRINT_START 0xCBF29CE484222325ULL

/* `length` is a multiple of 4. */
static inline uint64_t fingerprint_add(uint64_t hash, const void *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        hash = (hash ^ word) * 0x100000001B3;
    }
    return hash;
}
