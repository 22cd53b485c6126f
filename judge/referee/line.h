/* A line from a program or a client, or a part of one. No NUL follows it, and it may hold any bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct line {
    const char *text;
    size_t length;
};

struct quote {
    char text[64];
};

static inline struct line line_of(const char *text)
{
    return (struct line){text, strlen(text)};
}

static inline bool line_is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

static inline struct line line_trim(struct line line)
{
    while (line.length && line_is_blank(*line.text))
        line = (struct line){line.text + 1, line.length - 1};
    while (line.length && line_is_blank(line.text[line.length - 1]))
        line.length--;
    return line;
}

bool line_is(struct line line, const char *text);
/* Takes the first word from a trimmed line, and leaves the rest trimmed. */
struct line line_take_word(struct line *line);
/* Takes what comes before the mark and drops the mark. Without one it takes all. */
struct line line_take_until(struct line *line, char mark);
/* Whether it is 1 to 19 decimal digits. */
bool line_number(struct line line, uint64_t *number);
/* Its start, in printable ASCII, so that a stray byte can be seen: use as line_quote(x).text in one call. */
struct quote line_quote(struct line line);
