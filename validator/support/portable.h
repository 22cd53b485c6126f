/* In place of what only glibc or Linux has: memrchr, le64toh and TEMP_FAILURE_RETRY. */
#pragma once

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

/* Repeats a system call for as long as a signal interrupts it. */
#define RETRY_ON_EINTR(call)                                                                                 \
    ({                                                                                                       \
        __typeof__(call) result_;                                                                            \
        while ((result_ = (call)) < 0 && errno == EINTR)                                                     \
            continue;                                                                                        \
        result_;                                                                                             \
    })

/* NULL if the byte is not there. */
static inline const char *find_last_byte(const char *bytes, char byte, size_t length)
{
    while (length--)
        if (bytes[length] == byte)
            return bytes + length;
    return NULL;
}

/* Converts to or from little-endian. */
static inline uint64_t little_endian_64(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}
