/*
 * The bytes of a log, whatever it was saved as: gzip is undone and checked, and text with a byte order mark
 * becomes UTF-8 with none.
 */
#pragma once

#include <stdint.h>

#include "validator/support/strbuf.h"

#define SOURCE_LIMIT                                                                                         \
    (16ULL << 30) /* bytes, unpacked. It also keeps every count of placements within 32 bits. */

struct source;

/* Where a log is: in memory, or if `bytes` is NULL, behind the descriptor. Neither is owned. */
struct log_input {
    int fd;
    const char *bytes;
    size_t size;
};

/* Reads a little, to see what the input holds. NULL if memory ran out. */
struct source *source_open_input(struct log_input input);

static inline struct source *source_open(int fd)
{
    return source_open_input((struct log_input){.fd = fd});
}

void source_close(struct source *source);

/* The first bytes of the log, unpacked but not decoded. Looking at them does not use them up. */
const char *source_start(const struct source *source, size_t *length);

/*
 * Adds bytes until `out` holds `wanted`, or a few more. With `decode`, text becomes UTF-8; pass the same
 * value each time. False at the end of the input, or on a failure.
 */
bool source_fill(struct source *source, struct strbuf *out, size_t wanted, bool decode);

/* NULL unless the input ended in a failure. *system tells a failed read from bad data. */
const char *source_failure(const struct source *source, bool *system);
