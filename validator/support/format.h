/* Numbers and lists, as text. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct formatted {
    char text[48];
};

/* "1,350,000", "12.5" or "0.25": use as format_number(x).text within one call. */
struct formatted format_number(double value);
/* "1,109.6", or "85" for a whole number. Rounded down, as the summary's average is. */
struct formatted format_tenths(double value);
/* "512 bytes", "3 KB" or "64.5 MB". */
struct formatted format_size(double bytes);

/* Writes the digits, at most 20, so that they stop before `end`. Returns the first. Faster than printf. */
static inline char *format_digits_before(char *end, uint64_t number)
{
    do
        *--end = (char)('0' + number % 10);
    while (number /= 10);
    return end;
}

/* What goes before an item of a list such as "1, 2 or 3", in which `last` is " or ". */
static inline const char *format_separator(size_t index, size_t count, const char *last)
{
    return !index ? "" : index + 1 < count ? ", " : last;
}
