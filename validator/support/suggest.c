#include "validator/support/suggest.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "validator/support/strbuf.h"

enum {
    COMPARED = 48
}; /* characters of each name */

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Edits from one name to the other, case aside; swapping two neighbours is one edit. */
static int distance(const char *a, const char *b)
{
    const int rows = (int)strnlen(a, COMPARED), columns = (int)strnlen(b, COMPARED);
    int edits[COMPARED + 1][COMPARED + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (!i || !j) {
                edits[i][j] = i + j;
                continue;
            }
            const int differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            edits[i][j] = least(edits[i - 1][j - 1] + differ, least(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[rows][columns];
}

/* A name that holds the other whole, as "memory_mb" does "memory", counts as close. */
static int remoteness(const char *name, const char *valid)
{
    const bool part = strlen(name) > 2 && strlen(valid) > 2 && (strstr(valid, name) || strstr(name, valid));
    return part ? least(distance(name, valid), 2) : distance(name, valid);
}

int suggest_find(const char *name, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return -1;
}

const char *suggest_nearest(const char *name, const char *const *names)
{
    const char *nearest = NULL;
    for (int best = INT_MAX; *names; names++) {
        const int edits = remoteness(name, *names);
        if (edits < best) {
            best = edits;
            nearest = *names;
        }
    }
    return nearest;
}

void suggest_error(struct error *error, const char *what, const char *name, const char *const *names)
{
    AUTO_STRBUF struct strbuf advice = {0};
    const char *nearest = suggest_nearest(name, names);
    const int edits = nearest ? remoteness(name, nearest) : 0;
    if (nearest && (edits <= 2 || (size_t)edits <= strlen(name) / 3))
        strbuf_printf(&advice, "; did you mean \"%s\"?", nearest);
    else if (nearest && !names[1])
        strbuf_printf(&advice, "; the only choice is %s", nearest);
    else
        for (size_t i = 0; names[i]; i++)
            strbuf_printf(&advice, "%s%s", i ? ", " : "; the choices are ", names[i]);
    error_format(error, "unknown %s \"%.80s\"%s", what, name, strbuf_text(&advice));
}
