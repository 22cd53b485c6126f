#include "validator/support/encoding.h"

#include <string.h>

#include "validator/support/text.h"

enum encoding encoding_detect(const char *bytes, size_t length, size_t *mark_size)
{
    *mark_size = 2;
    if (length >= 2 && memcmp(bytes, "\xFF\xFE", 2) == 0)
        return ENCODING_UTF16_LITTLE;
    if (length >= 2 && memcmp(bytes, "\xFE\xFF", 2) == 0)
        return ENCODING_UTF16_BIG;
    *mark_size = length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;

    /* With no mark, UTF-16 shows by its ASCII: most characters have one NUL, and always on the same side. */
    const size_t units = (length < 512 ? length : 512) / 2;
    size_t little = 0, big = 0;
    for (size_t i = 0; i < units; i++) {
        little += bytes[2 * i] && !bytes[2 * i + 1];
        big += !bytes[2 * i] && bytes[2 * i + 1];
    }
    return 2 * little > units ? ENCODING_UTF16_LITTLE : 2 * big > units ? ENCODING_UTF16_BIG : ENCODING_UTF8;
}

static uint32_t unit_at(enum encoding encoding, const char *bytes)
{
    const uint32_t first = (unsigned char)bytes[0], second = (unsigned char)bytes[1];
    return encoding == ENCODING_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

size_t encoding_add_utf16(struct strbuf *out, enum encoding encoding, const char *bytes, size_t length,
                          bool last)
{
    if (!strbuf_reserve(out, length / 2 * 3 + 3))
        return length;
    size_t at = 0, size = out->length;
    for (; at + 2 <= length; at += 2) {
        uint32_t character = unit_at(encoding, bytes + at);
        if ((character & 0xFC00) == 0xD800 && at + 4 > length && !last)
            break;
        const uint32_t next = at + 4 <= length ? unit_at(encoding, bytes + at + 2) : 0;
        if ((character & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            character = 0x10000 + ((character & 0x3FF) << 10) + (next & 0x3FF);
            at += 2;
        } else if ((character & 0xF800) == 0xD800) {
            character = TEXT_REPLACEMENT;
        }
        size += text_encode(character, out->data + size);
    }
    strbuf_set_length(out, size);
    return last ? length : at;
}

void encoding_normalize(struct strbuf *text)
{
    size_t mark;
    const enum encoding encoding = encoding_detect(text->data, text->length, &mark);
    if (encoding == ENCODING_UTF8 && !mark)
        return;
    struct strbuf plain = {.failed = text->failed};
    if (encoding == ENCODING_UTF8)
        strbuf_add(&plain, text->data + mark, text->length - mark);
    else
        encoding_add_utf16(&plain, encoding, text->data + mark, text->length - mark, true);
    strbuf_free(text);
    *text = plain;
}
