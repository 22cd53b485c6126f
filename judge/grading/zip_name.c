#include "judge/grading/zip_name.h"

#include <string.h>
#include <unistd.h>

#include "validator/support/text.h"

/* A local file header is these fields, the name, and extra fields. */
enum {
    NAME_LENGTH_AT = 26,
    EXTRA_LENGTH_AT = 28,
    FIXED_SIZE = 30,
    SEARCHED_SIZE = 4096,
};

static size_t read_length(const unsigned char *bytes)
{
    return bytes[0] | (size_t)bytes[1] << 8;
}

bool zip_name_read(int fd, int64_t end, struct strbuf *name)
{
    unsigned char bytes[SEARCHED_SIZE];
    const size_t size = end < SEARCHED_SIZE ? (size_t)end : SEARCHED_SIZE;
    if (end < FIXED_SIZE || pread(fd, bytes, size, end - (int64_t)size) != (ssize_t)size)
        return false;
    for (size_t length = FIXED_SIZE; length <= size; length++) {
        const unsigned char *header = bytes + size - length;
        const size_t name_length = read_length(header + NAME_LENGTH_AT);
        if (memcmp(header, "PK\3\4", 4) != 0 ||
            FIXED_SIZE + name_length + read_length(header + EXTRA_LENGTH_AT) != length)
            continue;
        strbuf_add(name, header + FIXED_SIZE, name_length);
        return name_length && !memchr(header + FIXED_SIZE, '\0', name_length);
    }
    return false;
}

void zip_name_turn_slashes(struct strbuf *name)
{
    if (strchr(strbuf_text(name), '/') || text_is_utf8(name->data, name->length))
        return;
    /* In Big5 and GBK, a backslash can be the second byte of a character. */
    for (size_t i = 0; i < name->length; i += name->data[i] & 0x80 ? 2 : 1)
        if (name->data[i] == '\\')
            name->data[i] = '/';
}
