#include "judge/submission/project_root.h"

#include <ctype.h>
#include <limits.h>

#include "judge/build/entry.h"
#include "judge/build/package.h"
#include "validator/support/path.h"

enum {
    SEARCH_LIMIT = 32 /* file names looked for in the code */
};

static bool is_project_file(const struct item *item)
{
    return (item->language && language_is_build_system(item->language)) ||
           strcmp(path_name(item->path), SETTINGS_FILE) == 0;
}

static bool is_code(const struct item *item)
{
    return is_project_file(item) || item->content == CONTENT_SOURCE || item->content == CONTENT_HEADER;
}

/* The length, with its slash, of the deepest folder that has all the wanted files under it. */
static size_t common_folder(const struct inventory *files, bool (*wanted)(const struct item *),
                            const char **example)
{
    size_t length = 0;
    *example = NULL;
    FOREACH_ITEM (item, files) {
        if (!wanted(item))
            continue;
        if (!*example)
            length = strlen(*example = item->path);
        size_t same = 0;
        while (same < length && item->path[same] == (*example)[same])
            same++;
        length = same;
    }
    while (length && (*example)[length - 1] != '/')
        length--;
    return length;
}

static bool is_needed(const struct item *item)
{
    return is_code(item) || (item->content != CONTENT_FOREIGN && !item_is_document(item));
}

/* All code but helper scripts, such as one that draws a report's charts. */
static bool is_core(const struct item *item)
{
    const struct language *language = item->language;
    return is_code(item) && (item->content != CONTENT_SOURCE || language_is_compiled(language) ||
                             strcmp(path_name(item->path), language->entry) == 0);
}

/* Whether a makefile or submission.json lies in the deepest folder that has all the wanted files. */
static bool is_marked(const struct inventory *files, bool (*wanted)(const struct item *))
{
    const char *example;
    const size_t length = common_folder(files, wanted, &example);
    FOREACH_ITEM (item, files)
        if (is_project_file(item) && !strchr(item->path + length, '/'))
            return true;
    return false;
}

static bool has_main(const struct inventory *files)
{
    FOREACH_ITEM (item, files)
        if (source_has_main(item))
            return true;
    return false;
}

static bool lies_in(const struct item *item, const char *folder, size_t length)
{
    return strncmp(item->path, folder, length) == 0;
}

static bool mentions(const struct inventory *files, const char *text, size_t length)
{
    char part[NAME_MAX + 2];
    snprintf(part, sizeof part, "%.*s", (int)length, text);
    return inventory_mentions(files, part);
}

/* As the start of a path, or as a string of its own, to be joined to one. */
static bool names_folder(const struct inventory *files, const char *path)
{
    static const char *const forms[][2] = {{"", "/"}, {"\"", "\""}, {"'", "'"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char text[NAME_MAX + 3];
        snprintf(text, sizeof text, "%s%.*s%s", forms[i][0], (int)strcspn(path, "/"), path, forms[i][1]);
        if (inventory_mentions(files, text))
            return true;
    }
    return false;
}

/* Whether the code has the file's stem, or its folder's name. */
static bool may_be_read(const struct inventory *files, const struct item *item, size_t top)
{
    const char *name = path_name(item->path), *first = item->path + top;
    return mentions(files, name, path_extension(name) - name) || mentions(files, first, strcspn(first, "/"));
}

/*
 * Whether the data outside the code's folder is only notes that the code does not name, while it does name
 * data of its own, and not by a path from outside. `outer` and `inner` are lengths of `path`.
 */
static bool has_only_strays(const struct inventory *files, const char *path, size_t outer, size_t inner)
{
    static const char *const notes[] = {".txt", ".ini", ".rtf", ".html", ".htm",
                                        ".tex", ".url", ".lnk", NULL};
    int strays = 0, searches = 0;
    bool reads_own = false;
    FOREACH_ITEM (item, files) {
        if (!is_needed(item) || is_code(item))
            continue;
        if (lies_in(item, path, inner))
            reads_own =
                reads_own || (searches++ < SEARCH_LIMIT && inventory_mentions(files, path_name(item->path)));
        else if (!path_has_extension(item->path, notes) || strays++ == SEARCH_LIMIT ||
                 may_be_read(files, item, outer))
            return false;
    }
    return reads_own && !names_folder(files, path + outer);
}

/* "state_values.txt" only starts like a log's name. */
static bool is_like_log(const struct item *item)
{
    const char *name = path_name(item->path);
    return strncasecmp(name, "stat", 4) == 0 && isalpha((unsigned char)name[4]) &&
           strncasecmp(name, "stats", 5) != 0 && strncasecmp(name, "statis", 6) != 0 &&
           path_has_extension(name, (const char *const[]){"", ".txt", NULL});
}

/* Code with no data of its own goes up to such a file, if it names it. */
static size_t reach_named_data(const struct inventory *files, const char *path, size_t length)
{
    int searches = 0;
    FOREACH_ITEM (item, files)
        if (lies_in(item, path, length) && !is_code(item) && (is_needed(item) || is_like_log(item)))
            return length;
    FOREACH_ITEM (item, files) {
        if (!is_like_log(item) || searches++ >= SEARCH_LIMIT ||
            !inventory_mentions(files, path_name(item->path)))
            continue;
        while (length && (path[length - 1] != '/' || !lies_in(item, path, length)))
            length--;
    }
    return length;
}

/* Python must start above a package that its entry imports from. */
static size_t stay_above_package(const struct inventory *files, size_t length)
{
    const struct language *language = NULL;
    FOREACH_ITEM (item, files) {
        if (item->content == CONTENT_SOURCE && language_is_compiled(item->language))
            return length;
        if (strcmp(path_name(item->path), SETTINGS_FILE) == 0)
            return length;
        language = item->content == CONTENT_SOURCE ? item->language : language;
    }
    const struct item *entry = language && length ? entry_find(files, language) : NULL;
    const char *package = entry ? package_of_entry(files, entry) : NULL;
    return package && (size_t)(package - entry->path) < length ? (size_t)(package - entry->path) : length;
}

/* A makefile or submission.json over all the code marks the top. With none, data counts as code does. */
static size_t choose_top(const struct inventory *files, const char **example)
{
    if (is_marked(files, is_code))
        return common_folder(files, is_code, example);
    if (is_marked(files, is_core) && has_main(files))
        return common_folder(files, is_core, example);
    const char *code;
    const size_t outer = common_folder(files, is_needed, example),
                 inner = common_folder(files, is_code, &code);
    if (!code)
        return outer;
    *example = code;
    return inner > outer && has_only_strays(files, code, outer, inner) ? inner
                                                                       : reach_named_data(files, code, outer);
}

bool top_find(struct inventory *files, const struct languages *languages, struct string_list *warnings,
              struct error *error)
{
    const char *example;
    const size_t length = stay_above_package(files, choose_top(files, &example));
    if (!length || !example)
        return true;
    size_t outside = 0;
    FOREACH_ITEM (item, files)
        if (is_needed(item) && !lies_in(item, example, length) && outside++ < 5)
            string_list_printf(warnings,
                               "%s lies outside the project's folder, %.*s, so the program cannot read it.",
                               item->path, (int)length, example);
    char top[PATH_MAX];
    snprintf(top, sizeof top, "%s/%.*s", files->folder, (int)length - 1, example);
    return inventory_scan(files, top, languages, error);
}
