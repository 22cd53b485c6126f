/* Users' text: decoding it, and making it safe to show. */
#pragma once

#include <stdint.h>

#include "validator/support/strbuf.h"

enum {
    TEXT_REPLACEMENT = 0xFFFD
};

/*
 * Decodes one character and returns its size. A byte that starts no valid UTF-8 is TEXT_REPLACEMENT, size 1.
 */
size_t text_decode(const char *text, size_t length, uint32_t *character);
bool text_is_utf8(const char *text, size_t length);

/* Adds valid UTF-8: every invalid byte and NUL becomes U+FFFD. */
void text_add_valid(struct strbuf *out, const char *text, size_t length);
/* As text_add_valid, less escape sequences, control codes and direction overrides. Newlines and tabs stay. */
void text_add_clean(struct strbuf *out, const char *text, size_t length);
/* As text_add_clean, for one line: newlines and tabs become spaces. */
void text_add_line(struct strbuf *out, const char *text);
/* As text_add_clean, escaped for HTML text or a quoted attribute. */
void text_add_html(struct strbuf *out, const char *text);

/* Adds a paragraph of our own text, broken at spaces to fit 100 columns, with `indent` before each line. */
void text_add_wrapped(struct strbuf *out, const char *indent, const char *text);

/* Unlike isdigit, it takes any char, and needs no table. */
static inline bool text_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The "s" of a plural. */
static inline const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
