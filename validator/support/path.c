#include "validator/support/path.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct path path_printf(const char *format, ...)
{
    struct path path;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path.text, sizeof path.text, format, arguments) >= (int)sizeof path.text)
        *path.text = '\0';
    va_end(arguments);
    return path;
}

struct path path_join(const char *folder, const char *name)
{
    return path_printf("%s/%s", folder, name);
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

size_t path_shared_folder(const char *first, const char *second)
{
    size_t length = 0;
    for (size_t i = 0; first[i] && first[i] == second[i]; i++)
        length = first[i] == '/' ? i + 1 : length;
    return length;
}
