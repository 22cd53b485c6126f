#include "judge/build/hidden_paths.h"

#include <glob.h>
#include <limits.h>
#include <string.h>

#include "judge/language/language.h"
#include "validator/support/path.h"
#include "validator/support/temporary.h"

/* Whether toolchains live there too: /usr, /usr/local, and their usual folders. */
static bool is_shared(const char *real)
{
    static const char *const prefixes[] = {"", "/usr", "/usr/local"};
    static const char *const folders[] = {"",       "/",      "/bin",     "/sbin",    "/lib",
                                          "/lib32", "/lib64", "/libexec", "/include", "/share"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        for (size_t j = 0; strncmp(real, prefixes[i], strlen(prefixes[i])) == 0 && j < COUNT_OF(folders); j++)
            if (strcmp(real + strlen(prefixes[i]), folders[j]) == 0)
                return true;
    return false;
}

/* False if there is no such file. */
static bool add_unless_shared(struct string_list *hidden, const char *folder, const char *name)
{
    char path[PATH_MAX], real[PATH_MAX];
    /* Most are absent, and to find that out realpath makes a system call for each part of the path. */
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX || access(path, F_OK) != 0 ||
        !realpath(path, real))
        return false;
    if (!is_shared(real) && !string_list_has(hidden, real))
        string_list_add(hidden, real);
    return true;
}

static bool find_folder_of(const char *path, char folder[PATH_MAX])
{
    if (!realpath(path, folder))
        return false;
    *strrchr(folder, '/') = '\0';
    return true;
}

static void add_with_neighbours(struct string_list *hidden, const char *path)
{
    char folder[PATH_MAX];
    if (!find_folder_of(path, folder))
        return;
    string_list_add(hidden, path);
    add_unless_shared(hidden, folder, ".");
}

/* The library and the Python package have the rules, which some problems ask the student to write. */
static void add_engines_under(struct string_list *hidden, const char *prefix)
{
    static const char *const folders[] = {"lib", "lib64"};
    static const char *const names[] = {"tilejudge", "libtilejudge.a", "libtilejudge.so.0"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const struct path folder = path_join(prefix, folders[i]);
        for (size_t j = 0; j < COUNT_OF(names); j++)
            add_unless_shared(hidden, folder.text, names[j]);
        glob_t found;
        const int status = glob(path_join(folder.text, "python3*").text, 0, NULL, &found);
        for (size_t j = 0; status == 0 && j < found.gl_pathc; j++) {
            add_unless_shared(hidden, found.gl_pathv[j], "site-packages/tilejudge");
            add_unless_shared(hidden, found.gl_pathv[j], "dist-packages/tilejudge");
        }
        hidden->failed |= status == GLOB_NOSPACE;
        globfree(&found);
    }
}

/* The front program is hidden because it has a solver and players. */
void hidden_paths_of_installation(struct string_list *hidden)
{
    char folder[PATH_MAX];
    add_engines_under(hidden, "/usr");
    add_engines_under(hidden, "/usr/local");
    if (!find_folder_of("/proc/self/exe", folder))
        return;
    /* The paths below start at the helpers' folder, and this may be the front program. */
    const struct path helpers = path_join(folder, "libexec");
    if (access(path_join(helpers.text, "tilejudge-grade").text, F_OK) == 0 && !realpath(helpers.text, folder))
        return;
    add_unless_shared(hidden, folder, "../../../libtilejudge.a");
    add_unless_shared(hidden, folder, "../../../libtilejudge.so.0");
    add_unless_shared(hidden, folder, ".");
    add_unless_shared(hidden, folder, "tilejudge");
    add_unless_shared(hidden, folder, "../tilejudge");
    if (add_unless_shared(hidden, folder, "../problems"))
        add_unless_shared(hidden, folder, "..");
    else if (add_unless_shared(hidden, folder, "../../problems"))
        add_unless_shared(hidden, folder, "../..");
}

void hidden_paths_of_grading(struct string_list *hidden, const struct grading *grading,
                             const struct string_list *parts)
{
    hidden_paths_of_installation(hidden);
    for (size_t i = 0; grading->languages && i < grading->languages->count; i++)
        for (const char *const *mount = string_list_items(&grading->languages->item[i].mounts); *mount;
             mount++)
            add_engines_under(hidden, *mount);
    for (const char *const *path = grading->hidden; path && *path; path++)
        string_list_add(hidden, *path);
    string_list_add(hidden, temporary_folder());
    if (grading->problem->folder)
        add_with_neighbours(hidden, grading->problem->folder);
    for (size_t i = 0; i < parts->count; i++)
        add_with_neighbours(hidden, parts->item[i]);
}
