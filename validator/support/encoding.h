/*
 * Turns bytes into UTF-8 with iconv. Text is in the encoding that its byte order mark names (UTF-8, UTF-16 or
 * UTF-32), else in the one that the user declared, else in UTF-8. Nothing is guessed, and the mark is
 * dropped.
 *
 * An error has the code ERROR_ENCODING if declaring another encoding could help.
 */
#pragma once

#include <iconv.h>

#include "validator/support/strbuf.h"

#define ENCODING_NUL_MESSAGE "there is a NUL byte, so this is not text, or is UTF-16 with no byte order mark"

/*
 * Decodes a whole file in place. `declared` is a name that iconv knows, or NULL. The result is valid UTF-8
 * with no NUL; NULs that pad the end are dropped. An error names the line, and leaves `text` as it was.
 *
 * UTF-8 that is declared to be something else is refused: most old encodings would read it, as other letters.
 */
bool encoding_decode(struct strbuf *text, const char *declared, struct error *error);
/* For a file whose encoding no user can declare. An error says to save it as UTF-8, and has no code. */
bool encoding_decode_unicode(struct strbuf *text, struct error *error);

/* Decodes text as it arrives. A zeroed one is ready. UTF-8 passes through it unchecked. */
struct decoder {
    const char *encoding; /* may be set first, as `declared` above; a mark replaces it. NULL is UTF-8 */
    bool started, marked;
    iconv_t converter;  /* NULL for UTF-8 */
    struct strbuf held; /* not yet decoded: the start of a mark or character, or all from a fault on */
};

#define AUTO_DECODER AUTO(decoder_free)

/*
 * Adds the next bytes to `out`; `last` ends the text. After a failure `out` has all that precedes the fault.
 */
bool decoder_add(struct decoder *decoder, const char *bytes, size_t length, bool last, struct strbuf *out,
                 struct error *error);
void decoder_free(struct decoder *decoder);

/* Whether all further bytes would pass unchanged, so that the caller need not copy them through it. */
static inline bool decoder_is_transparent(const struct decoder *decoder)
{
    return decoder->started && !decoder->converter;
}
