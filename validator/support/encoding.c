#include "validator/support/encoding.h"

#include <ctype.h>
#include <string.h>

#include "validator/support/text.h"

/* The mark of UTF-32LE starts with that of UTF-16LE, so it comes first. */
static const struct mark {
    const char *bytes;
    size_t size;
    const char *encoding;
} marks[] = {
    {"\xEF\xBB\xBF", 3, NULL},   {"\xFF\xFE\0\0", 4, "UTF-32LE"}, {"\0\0\xFE\xFF", 4, "UTF-32BE"},
    {"\xFF\xFE", 2, "UTF-16LE"}, {"\xFE\xFF", 2, "UTF-16BE"},
};

/* ---- A stream ---- */

/* iconv takes more than a name: with "BIG5//IGNORE" it would drop what it cannot read. */
static bool is_plain_name(const char *name)
{
    return isalnum((unsigned char)*name) && !strpbrk(name, "/,");
}

static bool open_converter(struct decoder *decoder, struct error *error)
{
    decoder->started = true;
    if (!decoder->encoding)
        return true;
    iconv_t converter = iconv_open("UTF-8", decoder->encoding);
    if ((intptr_t)converter == -1 && errno != EINVAL)
        return error_errno(error, "cannot start to decode %.40s", decoder->encoding);
    decoder->converter = (intptr_t)converter == -1 ? NULL : converter;
    return (decoder->converter && is_plain_name(decoder->encoding)) ||
           error_set_code(
               error, ERROR_ENCODING,
               "the encoding \"%.40s\" is unknown (some known ones are BIG5, GB18030, CP932, CP949 "
               "and WINDOWS-1252)",
               decoder->encoding);
}

static void drop_held(struct decoder *decoder, size_t size)
{
    struct strbuf *held = &decoder->held;
    if (!size)
        return;
    memmove(held->data, held->data + size, held->length - size);
    strbuf_set_length(held, held->length - size);
}

/* False if the bytes so far could still become a mark. */
static bool take_mark(struct decoder *decoder, bool last)
{
    const struct strbuf *held = &decoder->held;
    for (const struct mark *mark = marks; mark < marks + COUNT_OF(marks); mark++) {
        const bool whole = held->length >= mark->size;
        if (memcmp(strbuf_text(held), mark->bytes, whole ? mark->size : held->length) != 0 ||
            (!whole && last))
            continue;
        if (whole) {
            decoder->encoding = mark->encoding;
            decoder->marked = true;
            drop_held(decoder, mark->size);
        }
        return whole;
    }
    return true;
}

static bool fail_invalid(const struct decoder *decoder, struct error *error)
{
    return error_set_code(error, decoder->marked ? ERROR_DAMAGED_TEXT : ERROR_ENCODING,
                          "the text is not valid %.40s%s", decoder->encoding ?: "UTF-8",
                          decoder->marked ? ", which its byte order mark declares" : "");
}

/* Returns 0 or iconv's errno. With NULLs, it adds the letter that some encodings hold back for an accent. */
static int convert(iconv_t converter, char **from, size_t *left, struct strbuf *out)
{
    int cause;
    do {
        char block[1 << 14], *to = block;
        size_t room = sizeof block;
        cause = iconv(converter, from, left, &to, &room) == (size_t)-1 ? errno : 0;
        strbuf_add(out, block, sizeof block - room);
    } while (cause == E2BIG);
    return cause;
}

bool decoder_add(struct decoder *decoder, const char *bytes, size_t length, bool last, struct strbuf *out,
                 struct error *error)
{
    struct strbuf *held = &decoder->held;
    strbuf_add(held, length ? bytes : "", length);
    if (held->failed)
        return error_no_memory(error);
    if (!decoder->started && !take_mark(decoder, last))
        return true;
    if (!decoder->started && !open_converter(decoder, error))
        return false;
    char *from = held->data;
    size_t left = decoder->converter ? held->length : 0;
    int cause = 0;
    if (decoder->converter)
        cause = convert(decoder->converter, &from, &left, out);
    else
        strbuf_add(out, held->data, held->length);
    if (decoder->converter && last && !cause)
        cause = convert(decoder->converter, NULL, NULL, out);
    drop_held(decoder, held->length - left);
    if (out->failed)
        return error_no_memory(error);
    /* EINVAL is a character that is cut off, and the next bytes may complete it. */
    return !cause || (cause == EINVAL && !last) || fail_invalid(decoder, error);
}

void decoder_free(struct decoder *decoder)
{
    if (decoder->converter)
        iconv_close(decoder->converter);
    strbuf_free(&decoder->held);
    *decoder = (struct decoder){0};
}

/* ---- A whole file ---- */

/* How many bytes at its start are valid UTF-8 with no NUL. */
static size_t valid_length(const struct strbuf *text)
{
    size_t at = 0;
    for (size_t size; at < text->length && text->data[at]; at += size) {
        uint32_t character;
        size = text_decode(text->data + at, text->length - at, &character);
        if (size == 1 && character == TEXT_REPLACEMENT)
            break;
    }
    return at;
}

static bool fail_at(const struct strbuf *text, size_t offset, struct error *error)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text->data[i] == '\n' || (text->data[i] == '\r' && text->data[i + 1] != '\n');
    return error_prefix(error, "line %zu", line);
}

static size_t unpadded_length(const struct strbuf *text)
{
    size_t length = text->length;
    while (length && !text->data[length - 1])
        length--;
    return length;
}

/* Whether it is UTF-8 with more than ASCII in it. */
static bool is_wide_utf8(const struct strbuf *text)
{
    for (size_t i = 0; i < text->length; i++)
        if ((unsigned char)text->data[i] >= 0x80)
            return valid_length(text) == unpadded_length(text);
    return false;
}

bool encoding_decode(struct strbuf *text, const char *declared, struct error *error)
{
    /* A wrong name is reported even if a mark makes it needless. */
    AUTO_DECODER struct decoder named = {.encoding = declared}, decoder = {.encoding = declared};
    if (!open_converter(&named, error))
        return false;
    AUTO_STRBUF struct strbuf plain = {.failed = text->failed};
    const bool decoded = decoder_add(&decoder, text->data, text->length, true, &plain, error);
    if (plain.failed || decoder.held.failed)
        return error_no_memory(error);
    if (declared && !decoder.marked && is_wide_utf8(text) && strcmp(text->data, strbuf_text(&plain)) != 0)
        return error_set_code(error, ERROR_ENCODING, "the text is UTF-8, but its encoding was given as %.40s",
                              declared);
    if (decoded && plain.length)
        strbuf_set_length(&plain, unpadded_length(&plain));
    const size_t valid = valid_length(&plain);
    if (valid < plain.length && !plain.data[valid])
        error_format_code(error, decoder.marked ? ERROR_DAMAGED_TEXT : ERROR_ENCODING, ENCODING_NUL_MESSAGE);
    else if (valid < plain.length)
        (void)fail_invalid(&decoder, error);
    if (!decoded || valid < plain.length)
        return fail_at(&plain, valid, error);
    strbuf_free(text);
    *text = plain;
    plain = (struct strbuf){0};
    return true;
}

bool encoding_decode_unicode(struct strbuf *text, struct error *error)
{
    return encoding_decode(text, NULL, error) ||
           (error->code != ERROR_OTHER && error_set(error, "%s; save the file as UTF-8", error->message));
}
