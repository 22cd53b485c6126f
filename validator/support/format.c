#include "validator/support/format.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct formatted format_number(double value)
{
    struct formatted shown = {0};
    if (!(fabs(value) >= 999.5 && fabs(value) < 1e18)) {
        snprintf(shown.text, sizeof shown.text, "%.3g", value);
        return shown;
    }
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%.0f", value);
    for (int i = 0, at = 0; i < length; i++) {
        if (i > (value < 0) && (length - i) % 3 == 0)
            shown.text[at++] = ',';
        shown.text[at++] = digits[i];
    }
    return shown;
}

struct formatted format_tenths(double value)
{
    const double tenths = floor(value * 10 + 1e-6), last = fmod(tenths, 10);
    struct formatted shown = format_number(floor(tenths / 10));
    const size_t length = strlen(shown.text);
    if (last > 0)
        snprintf(shown.text + length, sizeof shown.text - length, ".%.0f", last);
    return shown;
}

struct formatted format_size(double bytes)
{
    const int unit = bytes >= 1 << 20 ? 2 : bytes >= 1 << 10;
    struct formatted shown;
    snprintf(shown.text, sizeof shown.text, "%.32s %s", format_number(ldexp(bytes, -10 * unit)).text,
             (const char *const[]){"bytes", "KB", "MB"}[unit]);
    return shown;
}
