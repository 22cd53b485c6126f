/*
 * A growing string. A zeroed one is empty and ready. It may hold NULs, and a NUL
 * always follows its last byte.
 *
 * When memory runs out `failed` is set and stays set, and later additions do nothing: add freely, check once.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "validator/support/cleanup.h"
#include "validator/support/error.h"

struct strbuf {
    char *data; /* NULL until something is added: see strbuf_text */
    size_t length;
    size_t capacity;
    bool failed;
};

#define AUTO_STRBUF AUTO(strbuf_free)

/* Makes room for `extra` more bytes and the NUL. */
bool strbuf_reserve(struct strbuf *buffer, size_t extra);
/* Shortens it, or takes in bytes that were written into reserved room. */
void strbuf_set_length(struct strbuf *buffer, size_t length);

void strbuf_add(struct strbuf *buffer, const void *bytes, size_t length);
void strbuf_add_text(struct strbuf *buffer, const char *text);
void strbuf_add_char(struct strbuf *buffer, char character);
void strbuf_printf(struct strbuf *buffer, const char *format, ...) PRINTF_LIKE(2);

/* Never NULL. Good until the next change. */
const char *strbuf_text(const struct strbuf *buffer);
/* Hands the string to the caller to free, and leaves the buffer empty. NULL if memory ran out. */
char *strbuf_detach(struct strbuf *buffer);
void strbuf_free(struct strbuf *buffer);
