#include "validator/log/writer.h"

#include <inttypes.h>

#include "validator/support/format.h"

static void add_name(struct strbuf *out, const char *name)
{
    for (; *name; name++)
        strbuf_add_char(out, (unsigned char)*name <= ' ' || strchr(":@|#", *name) ? '_' : *name);
}

void log_write_begin(struct strbuf *out, const char *player, const char *environment, uint64_t start_ms)
{
    add_name(out, player);
    strbuf_add_char(out, ':');
    add_name(out, environment);
    strbuf_printf(out, "@%" PRIu64 "|", start_ms);
}

void log_write_slide(struct strbuf *out, enum direction direction, uint32_t reward)
{
    char text[16];
    char *const end = text + sizeof text, *start = end;
    if (reward) {
        *--start = ']';
        start = format_digits_before(start, reward);
        *--start = '[';
    }
    *--start = DIRECTION_LETTERS[direction];
    *--start = '#';
    strbuf_add(out, start, end - start);
}

void log_write_placement(struct strbuf *out, int cell, int tile)
{
    strbuf_add(out, (const char[]){BASE36_DIGITS[cell], BASE36_DIGITS[tile]}, 2);
}

void log_write_end(struct strbuf *out, const char *winner, uint64_t end_ms)
{
    strbuf_add_char(out, '|');
    add_name(out, winner);
    strbuf_printf(out, "@%" PRIu64 "\n", end_ms);
}
