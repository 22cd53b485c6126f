#include "judge/support/clutter.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>

#include "judge/support/listing.h"

static bool is_clutter_name(const char *name)
{
    char patterns[] = CLUTTER_PATTERNS, *rest;
    for (char *pattern = strtok_r(patterns, " ", &rest); pattern; pattern = strtok_r(NULL, " ", &rest))
        if (fnmatch(pattern, name, 0) == 0)
            return true;
    return false;
}

bool is_clutter(const char *name)
{
    for (size_t length; *name; name += length + (name[length] == '/')) {
        char part[NAME_MAX + 1];
        length = strcspn(name, "/");
        snprintf(part, sizeof part, "%.*s", (int)length, name);
        if (is_clutter_name(part))
            return true;
    }
    return false;
}

bool listing_read_without_clutter(int from, const char *path, size_t limit, struct string_list *names)
{
    return listing_read_some(from, path, is_clutter, limit, names);
}
