#include "sandbox/isolation/visible_paths.h"

#include <dirent.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "sandbox/host.h"

/*
 * Patterns for glob. cc and numpy's BLAS are reached through /etc/alternatives, and /usr/local/lib through
 * ld.so.cache. Java's settings are links into /etc. torch and ONNX Runtime count the processors in /sys.
 */
static const char *const system_patterns[] = {"/usr",
                                              "/bin",
                                              "/sbin",
                                              "/lib",
                                              "/lib32",
                                              "/lib64",
                                              "/etc/alternatives",
                                              "/etc/ld.so.cache",
                                              "/etc/java*",
                                              "/sys/devices/system/cpu/possible",
                                              "/sys/devices/system/cpu/present"};

static bool add_path(struct path_list *list, const char *start, const char *rest, struct box_error *error)
{
    char **paths = array_grown(list->paths, list->count, 1, sizeof *paths);
    list->paths = paths ?: list->paths;
    if (!paths || !(paths[list->count] = text_joined(start, rest)))
        return failure(error, "out of memory");
    list->count++;
    return true;
}

static void path_list_free(struct path_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (struct path_list){0};
}

static bool find_system_paths(struct path_list *system, struct box_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < LENGTH_OF(system_patterns); i++) {
        glob_t found = {0};
        ok = glob(system_patterns[i], 0, NULL, &found) != GLOB_NOSPACE || failure(error, "out of memory");
        for (size_t j = 0; ok && j < found.gl_pathc; j++)
            ok = access(found.gl_pathv[j], F_OK) != 0 || add_path(system, found.gl_pathv[j], "", error);
        globfree(&found);
    }
    return ok;
}

static bool resolve_hidden(struct path_list *hidden, const char *const *paths, struct box_error *error)
{
    for (; paths && *paths; paths++) {
        char real[PATH_MAX];
        if (!realpath(*paths, real)) {
            if (errno != ENOENT && errno != ENOTDIR)
                return failure_errno(error, "cannot find %s, to hide it from the box", *paths);
        } else if (!add_path(hidden, real, "", error)) {
            return false;
        }
    }
    return true;
}

static bool is_hidden(const struct path_list *hidden, const char *real)
{
    for (size_t i = 0; i < hidden->count; i++)
        if (strcmp(hidden->paths[i], real) == 0)
            return true;
    return false;
}

static bool holds_hidden(const struct path_list *hidden, const char *real)
{
    for (size_t i = 0; i < hidden->count; i++)
        if (path_within(hidden->paths[i], real))
            return true;
    return false;
}

/* A link needs no rule, and one that led into a hidden folder would open it. */
static bool allow_around(struct path_list *allowed, const struct path_list *hidden, const char *real,
                         struct box_error *error)
{
    if (!holds_hidden(hidden, real))
        return add_path(allowed, real, "", error);
    if (is_hidden(hidden, real))
        return true;
    DIR *listing = opendir(real);
    if (!listing)
        return errno == EACCES || failure_errno(error, "cannot list %s", real);
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        char path[PATH_MAX];
        struct stat status;
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            snprintf(path, sizeof path, "%s/%s", real, entry->d_name) < PATH_MAX &&
            lstat(path, &status) == 0 && !S_ISLNK(status.st_mode))
            ok = allow_around(allowed, hidden, path, error);
    }
    closedir(listing);
    return ok;
}

static bool add_shown(struct visible_paths *visible, const struct path_list *hidden, const char *path,
                      enum box_tier tier, struct box_error *error)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return errno == ENOENT || failure_errno(error, "cannot show %s in the box", path);
    if (is_hidden(hidden, real))
        return failure(error,
                       "cannot show %s in the box, since it holds what no submission may read. Keep "
                       "toolchains in folders of their own, apart from the judge, its data, its problems and "
                       "the submissions",
                       path);
    if (tier == BOX_TIER_LANDLOCK)
        return allow_around(&visible->allowed, hidden, real, error);
    for (size_t i = 0; i < hidden->count; i++)
        if (path_within(hidden->paths[i], real) &&
            !add_path(&visible->covered, path, hidden->paths[i] + strlen(real), error))
            return false;
    return true;
}

bool visible_paths_make(struct visible_paths *visible, const struct box_spec *spec, enum box_tier tier,
                        struct box_error *error)
{
    __attribute__((cleanup(path_list_free))) struct path_list hidden = {0};
    if (tier == BOX_TIER_NONE)
        return true;
    bool ok = resolve_hidden(&hidden, spec->hidden, error) && find_system_paths(&visible->system, error);
    for (size_t i = 0; ok && i < visible->system.count; i++)
        ok = add_shown(visible, &hidden, visible->system.paths[i], tier, error);
    for (const char *const *path = spec->mounts; ok && path && *path; path++)
        ok = add_shown(visible, &hidden, *path, tier, error);
    return ok;
}

static bool is_within(const char *real, const char *shown)
{
    char folder[PATH_MAX];
    return realpath(shown, folder) ? path_within(real, folder) : errno != ENOENT;
}

bool host_path_is_shown(const char *path, const char *const *mounts)
{
    __attribute__((cleanup(path_list_free))) struct path_list system = {0};
    struct box_error ignored;
    char real[PATH_MAX];
    bool shown = !realpath(path, real) || !find_system_paths(&system, &ignored);
    for (size_t i = 0; !shown && i < system.count; i++)
        shown = is_within(real, system.paths[i]);
    for (; !shown && mounts && *mounts; mounts++)
        shown = is_within(real, *mounts);
    return shown;
}

void visible_paths_free(struct visible_paths *visible)
{
    path_list_free(&visible->system);
    path_list_free(&visible->covered);
    path_list_free(&visible->allowed);
}
