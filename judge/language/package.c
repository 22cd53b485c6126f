/* Only imports that are not indented count: one under `try` or `if` may have a way round its failure. */
#include "judge/language/package.h"

#include <limits.h>
#include <string.h>

#include "validator/support/path.h"

/* What follows `start` in the first import that begins with it, or NULL. */
static const char *find_import(const struct item *item, const char *start)
{
    const char *text = strbuf_text(&item->text);
    for (const char *at = text; (at = strstr(at, start)); at++)
        if ((at == text || at[-1] == '\n') && memmem(at, strcspn(at, "\n"), "import", strlen("import")))
            return at + strlen(start);
    return NULL;
}

/* Whether the entry's folder that ends at `end` has the module whose name starts `name`. */
static bool has_module(const struct inventory *files, const struct item *entry, const char *end,
                       const char *name)
{
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%.*s%.*s", (int)(end - entry->path), entry->path,
                                (int)strcspn(name, "/., \t\r\n"), name);
    FOREACH_ITEM (item, files)
        if (length < PATH_MAX && strncmp(item->path, path, length) == 0 &&
            (item->path[length] == '/' || strcmp(item->path + length, ".py") == 0))
            return true;
    return false;
}

/* A folder can share its name with a library, or with a module beside the entry, which Python finds first. */
static bool imports_folder(const struct inventory *files, const struct item *entry, const char *name)
{
    static const char *const forms[][2] = {{"from ", "."}, {"from ", " import "}, {"import ", "."}};
    const int length = (int)strcspn(name, "/");
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char start[NAME_MAX + 16];
        snprintf(start, sizeof start, "%s%.*s%s", forms[i][0], length, name, forms[i][1]);
        const char *module = find_import(entry, start), *inside = name + length + 1;
        if (module &&
            (has_module(files, entry, inside, module) || has_module(files, entry, inside, "__init__")))
            return !has_module(files, entry, path_name(entry->path), name);
    }
    return false;
}

/* Whether an import has a dot for each folder from this one down to the entry. */
static bool climbs_to(const struct item *entry, const char *folder)
{
    char start[64] = "from ";
    for (size_t end = strlen(start); *folder && end + 1 < sizeof start; folder++)
        if (*folder == '/')
            start[end++] = '.';
    return find_import(entry, start);
}

const char *package_of_entry(const struct inventory *files, const struct item *entry)
{
    if (strcmp(path_extension(entry->path), ".py") != 0)
        return NULL;
    for (const char *folder = entry->path; strchr(folder, '/'); folder = strchr(folder, '/') + 1)
        if (climbs_to(entry, folder) || imports_folder(files, entry, folder))
            return folder;
    return NULL;
}

/*
 * Whether a file beside the entry imports another by its bare name. That works only if it starts as a file.
 */
static bool imports_neighbour(const struct inventory *files, const struct item *entry)
{
    const char *name = path_name(entry->path);
    FOREACH_ITEM (item, files) {
        if (item->language != entry->language || item_depth(item) != item_depth(entry) ||
            strncmp(item->path, entry->path, (size_t)(name - entry->path)) != 0)
            continue;
        for (const char *line = strbuf_text(&item->text); line; line = strchr(line, '\n')) {
            line += *line == '\n';
            const size_t keyword = strncmp(line, "from ", 5) == 0     ? 5
                                   : strncmp(line, "import ", 7) == 0 ? 7
                                                                      : 0;
            if (keyword && line[keyword] != '.' && has_module(files, entry, name, line + keyword))
                return true;
        }
    }
    return false;
}

bool package_add_command(const struct inventory *files, const struct item *entry, struct string_list *command)
{
    const char *package = package_of_entry(files, entry);
    if (!package || (imports_neighbour(files, entry) && !find_import(entry, "from .")))
        return false;
    if (package > entry->path) {
        string_list_add(command, "env");
        string_list_printf(command, "PYTHONPATH=%.*s", (int)(package - entry->path) - 1, entry->path);
    }
    char module[PATH_MAX];
    snprintf(module, sizeof module, "%.*s", (int)(path_extension(package) - package), package);
    for (char *slash = module; (slash = strchr(slash, '/'));)
        *slash = '.';
    string_list_add_all(command, &entry->language->run);
    string_list_add(command, "-m");
    string_list_add(command, module);
    return true;
}
