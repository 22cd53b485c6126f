#include "judge/cli/locate.h"

#include <string.h>

#include "validator/support/cleanup.h"

/* The first of `places`, each relative to this program's folder, that holds `name`. */
static char *locate(const char *const *places, const char *name, struct error *error)
{
    AUTO_FREE char *folder = realpath("/proc/self/exe", NULL);
    if (!folder) {
        error_format_errno(error, "cannot find this program through /proc/self/exe");
        return NULL;
    }
    *strrchr(folder, '/') = '\0';
    for (; *places; places++) {
        AUTO_FREE char *path = NULL;
        char *found = asprintf(&path, "%s/%s/%s", folder, *places, name) < 0 ? NULL : realpath(path, NULL);
        if (found)
            return found;
    }
    error_format(error, "cannot find %s near %s; run \"make\" in the tilejudge folder", name, folder);
    return NULL;
}

char *locate_helper(const char *name, struct error *error)
{
    return locate((const char *const[]){"libexec", ".", NULL}, name, error);
}

char *locate_offline_page(void)
{
    struct error not_built;
    return locate((const char *const[]){"..", "../..", NULL}, "tilejudge.html", &not_built);
}

char *locate_problems(struct error *error)
{
    return locate((const char *const[]){"..", "../..", NULL}, "problems", error);
}
