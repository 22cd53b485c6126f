/* Text as editors and shells save it: with a byte order mark, or in UTF-16. */
#pragma once

#include "validator/support/strbuf.h"

enum encoding {
    ENCODING_UTF8,
    ENCODING_UTF16_LITTLE,
    ENCODING_UTF16_BIG,
};

/* Tells the encoding from a file's first bytes, and the size of its byte order mark (0 if it has none). */
enum encoding encoding_detect(const char *bytes, size_t length, size_t *mark_size);

/*
 * Adds UTF-16 to `out` as UTF-8, and returns the bytes used. Unless `last`, a character that is cut off at
 * the end is left unused, to be given again with what follows it.
 */
size_t encoding_add_utf16(struct strbuf *out, enum encoding encoding, const char *bytes, size_t length,
                          bool last);

/* Turns a whole file into UTF-8 with no byte order mark. */
void encoding_normalize(struct strbuf *text);
