/* The one writer of HTML. Markup comes only from a format in our source; whatever %s brings in stays text. */
#pragma once

#include <stdint.h>

#include "validator/support/format.h"
#include "validator/support/json.h"

/*
 * As strbuf_printf, but the string of a %s or %.*s is cleaned and escaped, for text or a quoted attribute.
 * NULL adds nothing. The other conversions are d, u and f, with flags, a precision and the sizes l, ll and z;
 * one that is not among these sets out->failed. Escaping does not make a URL safe: start each href in the
 * format.
 */
void html_add(struct strbuf *out, const char *format, ...) PRINTF_LIKE(2);

/* Adds data for a script to read, in an element that a browser neither runs nor shows. */
void html_add_json(struct strbuf *out, const cJSON *json);

/* A count with its thousands set apart, for a %s: html_count(12345).text is "12,345". */
static inline struct formatted html_count(uint64_t count)
{
    return format_number((double)count);
}

/* A grade or other number that is already rounded, with no trailing zeros: "82.5". */
struct formatted html_decimal(double value);
