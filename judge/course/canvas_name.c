#include "judge/course/canvas_name.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* As Canvas finds them: letters and digits after each dot, and all but the last must start with a letter. */
static char *find_extensions(char *name)
{
    char *const end = name + strlen(name), *start = end;
    for (;;) {
        char *word = start;
        while (word > name && isalnum((unsigned char)word[-1]))
            word--;
        if (word == name || word[-1] != '.' || (start < end && !isalpha((unsigned char)*word)))
            return start;
        start = word - 1;
    }
}

/* In a pattern, 9 is a digit and x a hexadecimal one. */
static bool fits(const char *text, const char *pattern)
{
    for (; *pattern; text++, pattern++)
        if (*pattern == '9'   ? !isdigit((unsigned char)*text)
            : *pattern == 'x' ? !isxdigit((unsigned char)*text)
                              : *text != *pattern)
            return false;
    return true;
}

void canvas_name_restore(char *name)
{
    /* Older versions of Canvas count on past 7. */
    static const char *const suffixes[] = {"-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", "-9", "-99", NULL};
    char *extensions = find_extensions(name);
    for (const char *const *suffix = suffixes; *suffix; suffix++) {
        const size_t length = strlen(*suffix);
        if ((size_t)(extensions - name) > length && fits(extensions - length, *suffix)) {
            memmove(extensions - length, extensions, strlen(extensions) + 1);
            return;
        }
    }
}
