#include "judge/grading/wording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct phrase wording_number(double value)
{
    struct phrase phrase = {0};
    if (!(fabs(value) >= 999.5 && fabs(value) < 1e18)) {
        snprintf(phrase.text, sizeof phrase.text, "%.3g", value);
        return phrase;
    }
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%.0f", value);
    for (int i = 0, at = 0; i < length; i++) {
        if (i > (value < 0) && (length - i) % 3 == 0)
            phrase.text[at++] = ',';
        phrase.text[at++] = digits[i];
    }
    return phrase;
}

struct phrase wording_tenths(double value)
{
    const double tenths = floor(value * 10 + 1e-6), last = fmod(tenths, 10);
    struct phrase phrase = wording_number(floor(tenths / 10));
    const size_t length = strlen(phrase.text);
    if (last > 0)
        snprintf(phrase.text + length, sizeof phrase.text - length, ".%.0f", last);
    return phrase;
}

struct phrase wording_size(double bytes)
{
    const int unit = bytes >= 1 << 20 ? 2 : bytes >= 1 << 10;
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.32s %s", wording_number(ldexp(bytes, -10 * unit)).text,
             (const char *const[]){"bytes", "KB", "MB"}[unit]);
    return phrase;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool path_has_extension(const char *path, const char *const *extensions)
{
    for (; *extensions; extensions++)
        if (strcasecmp(path_extension(path), *extensions) == 0)
            return true;
    return false;
}
