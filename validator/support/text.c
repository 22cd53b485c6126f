#include "validator/support/text.h"

#include <string.h>

#include "validator/support/portable.h"

size_t text_decode(const char *text, size_t length, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *character = bytes[0] < 0x80 ? bytes[0] : TEXT_REPLACEMENT;
    const size_t size = bytes[0] < 0xC0 ? 0 : bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    if (!size || size > length || bytes[0] > 0xF4)
        return 1;
    uint32_t value = bytes[0] & (0x7F >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 1;
        value = value << 6 | (bytes[i] & 0x3F);
    }
    if (value < least[size] || value > 0x10FFFF || (value >= 0xD800 && value < 0xE000))
        return 1;
    *character = value;
    return size;
}

bool text_is_utf8(const char *text, size_t length)
{
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t character;
        size = text_decode(text + at, length - at, &character);
        if (size == 1 && character == TEXT_REPLACEMENT)
            return false;
    }
    return true;
}

/* Writes up to four bytes of UTF-8 and returns their number. */
static size_t text_encode(uint32_t character, char *out)
{
    static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t size = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        out[i] = (char)(0x80 | (character & 0x3F));
    out[0] = (char)(lead[size] | character);
    return size;
}

static void add_character(struct strbuf *out, uint32_t character)
{
    char bytes[4];
    strbuf_add(out, bytes, text_encode(character, bytes));
}

void text_add_valid(struct strbuf *out, const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t character;
        at += text_decode(text + at, length - at, &character);
        add_character(out, character ? character : TEXT_REPLACEMENT);
    }
}

static bool is_control(uint32_t c)
{
    return (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7F && c < 0xA0) || (c >= 0x202A && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

/* Where the ECMA-48 control sequence whose "[" is at `at` ends. */
static size_t skip_sequence(const char *text, size_t length, size_t at)
{
    for (at++; at < length && text[at] >= 0x20 && text[at] < 0x40;)
        at++;
    return at < length && text[at] >= 0x40 && text[at] <= 0x7E ? at + 1 : at;
}

void text_add_clean(struct strbuf *out, const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t character;
        at += text_decode(text + at, length - at, &character);
        if (character == 0x1B && at < length && text[at] == '[')
            at = skip_sequence(text, length, at);
        else if (!is_control(character))
            add_character(out, character);
    }
}

void text_add_line(struct strbuf *out, const char *text)
{
    const size_t start = out->length;
    text_add_clean(out, text, strlen(text));
    for (size_t at = start; at < out->length; at++)
        if (out->data[at] == '\n' || out->data[at] == '\t')
            out->data[at] = ' ';
}

void text_add_html(struct strbuf *out, const char *text)
{
    AUTO_STRBUF struct strbuf clean = {0};
    text_add_clean(&clean, text, strlen(text));
    out->failed |= clean.failed;
    for (const char *at = strbuf_text(&clean); *at; at++) {
        if (strchr("&<>\"'", *at))
            strbuf_printf(out, "&#%d;", *at);
        else
            strbuf_add_char(out, *at);
    }
}

void text_add_wrapped(struct strbuf *out, const char *indent, const char *text)
{
    const size_t room = 100 - strlen(indent);
    while (*text) {
        size_t length = strnlen(text, room + 1);
        if (length > room) {
            const char *space = find_last_byte(text, ' ', length);
            length = space ? (size_t)(space - text) : strcspn(text, " ");
        }
        strbuf_printf(out, "%s%.*s\n", indent, (int)length, text);
        text += length + (text[length] == ' ');
    }
}
