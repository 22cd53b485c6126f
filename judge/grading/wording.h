/* Numbers and paths, as messages put them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct phrase {
    char text[48];
};

/* "1,350,000", "12.5" or "0.25": use as wording_number(x).text within one call. */
struct phrase wording_number(double value);
/* "1,109.6", or "85" for a whole number. Rounded down, as the summary's average is. */
struct phrase wording_tenths(double value);
/* "512 bytes", "3 KB" or "64.5 MB". */
struct phrase wording_size(double bytes);

/* What follows the last slash. */
const char *path_name(const char *path);
/* From the name's last dot, or "". */
const char *path_extension(const char *path);
/* Whether it ends with one of `extensions`, case aside. The list ends with NULL. */
bool path_has_extension(const char *path, const char *const *extensions);
