#include "judge/referee/line.h"

#include <stdio.h>

bool line_is(struct line line, const char *text)
{
    return line.length == strlen(text) && (!line.length || memcmp(line.text, text, line.length) == 0);
}

struct line line_take_word(struct line *line)
{
    struct line word = {line->text, 0};
    while (word.length < line->length && !line_is_blank(line->text[word.length]))
        word.length++;
    if (word.length)
        *line = line_trim((struct line){line->text + word.length, line->length - word.length});
    return word;
}

struct line line_take_until(struct line *line, char mark)
{
    if (!line->length)
        return *line;
    const char *found = memchr(line->text, mark, line->length);
    const struct line before = {line->text, found ? (size_t)(found - line->text) : line->length};
    const size_t taken = before.length + (found != NULL);
    *line = (struct line){line->text + taken, line->length - taken};
    return before;
}

bool line_number(struct line line, uint64_t *number)
{
    if (!line.length || line.length > 19)
        return false;
    *number = 0;
    for (size_t i = 0; i < line.length; i++) {
        if (line.text[i] < '0' || line.text[i] > '9')
            return false;
        *number = 10 * *number + (uint64_t)(line.text[i] - '0');
    }
    return true;
}

struct quote line_quote(struct line line)
{
    struct quote quote;
    size_t used = 0, i = 0;
    for (; i < line.length && used + 8 <= sizeof quote.text; i++) {
        const unsigned char byte = line.text[i];
        used += snprintf(quote.text + used, 5, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02X", byte);
    }
    snprintf(quote.text + used, 4, "%s", i < line.length ? "..." : "");
    return quote;
}
