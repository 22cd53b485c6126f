#include "validator/support/strbuf.h"

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

bool strbuf_reserve(struct strbuf *buffer, size_t extra)
{
    if (buffer->failed || extra > SIZE_MAX / 4 - buffer->length) {
        buffer->failed = true;
        return false;
    }
    const size_t needed = buffer->length + extra + 1;
    if (buffer->data && needed <= buffer->capacity)
        return true;
    const size_t grown = buffer->capacity + buffer->capacity / 2 + 64;
    const size_t capacity = needed > grown ? needed : grown;
    char *data = realloc(buffer->data, capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    data[buffer->length] = '\0';
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void strbuf_set_length(struct strbuf *buffer, size_t length)
{
    if (!buffer->data)
        return;
    buffer->length = length;
    buffer->data[length] = '\0';
}

void strbuf_add(struct strbuf *buffer, const void *bytes, size_t length)
{
    if (!length || !strbuf_reserve(buffer, length))
        return;
    memcpy(buffer->data + buffer->length, bytes, length);
    strbuf_set_length(buffer, buffer->length + length);
}

void strbuf_add_text(struct strbuf *buffer, const char *text)
{
    strbuf_add(buffer, text, strlen(text));
}

void strbuf_add_char(struct strbuf *buffer, char character)
{
    strbuf_add(buffer, &character, 1);
}

void strbuf_printf(struct strbuf *buffer, const char *format, ...)
{
    for (size_t room = 64; strbuf_reserve(buffer, room);) {
        room = buffer->capacity - buffer->length;
        va_list arguments;
        va_start(arguments, format);
        const int length = vsnprintf(buffer->data + buffer->length, room, format, arguments);
        va_end(arguments);
        if (length >= 0 && (size_t)length < room) {
            buffer->length += length;
            return;
        }
        buffer->data[buffer->length] = '\0';
        buffer->failed = length < 0;
        room = length;
    }
}

const char *strbuf_text(const struct strbuf *buffer)
{
    return buffer->data ? buffer->data : "";
}

char *strbuf_detach(struct strbuf *buffer)
{
    char *text = strbuf_reserve(buffer, 0) ? TAKE(buffer->data) : NULL;
    strbuf_free(buffer);
    return text;
}

void strbuf_free(struct strbuf *buffer)
{
    free(buffer->data);
    *buffer = (struct strbuf){0};
}
