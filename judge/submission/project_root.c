/* A folder is given here as a length: that many bytes of a file's path, with the slash. */
#include "judge/submission/project_root.h"

#include "judge/language/entry.h"
#include "judge/language/package.h"
#include "judge/submission/stage.h"

enum {
    WARNING_LIMIT = 8 /* about files outside the project, of which there may be thousands */
};

struct folder {
    const char *path; /* of a file in it or below it; NULL if there is no such folder */
    size_t length;
};

static bool is_settings(const struct item *item)
{
    return strcmp(path_name(item->path), SETTINGS_FILE) == 0;
}

static bool is_project_file(const struct item *item)
{
    return (item->language && language_is_build_system(item->language)) || is_settings(item);
}

static bool is_code(const struct item *item)
{
    return is_project_file(item) || item->content == CONTENT_SOURCE || item->content == CONTENT_HEADER;
}

static bool is_main_script(const struct item *item)
{
    return item->content == CONTENT_SOURCE && item->language->entry &&
           strcmp(path_name(item->path), item->language->entry) == 0;
}

/* All code but scripts other than main.py, such as one that draws a report's charts. */
static bool is_core(const struct item *item)
{
    return is_code(item) &&
           (item->content != CONTENT_SOURCE || language_is_compiled(item->language) || is_main_script(item));
}

static bool is_needed(const struct item *item)
{
    return is_code(item) || (item->content != CONTENT_FOREIGN && !item_is_document(item));
}

static bool is_runnable(const struct item *item)
{
    return item->content == CONTENT_SOURCE || item->content == CONTENT_SCRIPT ||
           item->content == CONTENT_EXECUTABLE;
}

static bool lies_in(const struct item *item, struct folder folder)
{
    return strncmp(item->path, folder.path, folder.length) == 0;
}

static void widen(struct folder *folder, const struct item *item)
{
    if (!folder->path)
        *folder = (struct folder){item->path, SIZE_MAX};
    const size_t shared = path_shared_folder(folder->path, item->path);
    folder->length = shared < folder->length ? shared : folder->length;
}

/* The deepest folder that has all the wanted files under it. */
static struct folder common_folder(const struct inventory *files, bool (*wanted)(const struct item *))
{
    struct folder folder = {0};
    FOREACH_ITEM (item, files)
        if (wanted(item))
            widen(&folder, item);
    return folder;
}

static bool has_any(const struct inventory *files, bool (*wanted)(const struct item *))
{
    return common_folder(files, wanted).path;
}

bool project_has_start(const struct inventory *files)
{
    return has_any(files, is_main_script) || has_any(files, source_has_main) ||
           (has_any(files, is_project_file) && has_any(files, is_runnable));
}

/* Whether a makefile or submission.json lies directly in it. */
static bool is_marked(const struct inventory *files, struct folder folder)
{
    FOREACH_ITEM (item, files)
        if (is_project_file(item) && lies_in(item, folder) && !strchr(item->path + folder.length, '/'))
            return true;
    return false;
}

/* The script that would be started; NULL if that is unclear, or if there are compiled sources. */
static const struct item *find_script(const struct inventory *files)
{
    const struct language *language = NULL;
    FOREACH_ITEM (item, files) {
        if (item->content == CONTENT_SOURCE && language_is_compiled(item->language))
            return NULL;
        language = item->content == CONTENT_SOURCE ? item->language : language;
    }
    return language ? entry_find(files, language) : NULL;
}

/* Folders that lie side by side, such as src/ and data/, stay so: the project is then the one above both. */
static struct folder include_sibling_folders(const struct inventory *files, struct folder folder)
{
    const struct folder inner = folder;
    FOREACH_ITEM (item, files)
        if (is_needed(item) && strchr(item->path + path_shared_folder(item->path, inner.path), '/'))
            widen(&folder, item);
    return folder;
}

/* Python must start above a package that its entry imports from. */
static struct folder stay_above_package(const struct inventory *files, const struct item *script,
                                        struct folder folder)
{
    const char *package = script ? package_of_entry(files, script) : NULL;
    if (package && (size_t)(package - script->path) < folder.length)
        folder.length = (size_t)(package - script->path);
    return folder;
}

static struct folder choose_root(const struct inventory *files)
{
    const struct folder code = common_folder(files, is_code), core = common_folder(files, is_core);
    if (!code.path)
        return common_folder(files, is_needed);
    const struct item *script = find_script(files);
    const bool core_starts = script ? is_main_script(script) : has_any(files, source_has_main);
    const struct folder folder = core_starts && core.path ? core : code;
    const struct folder root = is_marked(files, folder) ? folder : include_sibling_folders(files, folder);
    return has_any(files, is_settings) ? root : stay_above_package(files, script, root);
}

size_t project_outer_folder(const struct inventory *files)
{
    return common_folder(files, is_needed).length;
}

bool project_enter(struct inventory *files, const struct languages *languages, struct path *root,
                   struct result *result)
{
    const struct folder folder = choose_root(files);
    *root = path_printf("%.*s", (int)folder.length, folder.path ?: "");
    if (!folder.length)
        return true;
    const struct path top = path_printf("%s/%.*s", files->folder, (int)folder.length - 1, folder.path);
    const struct item *script = find_script(files);
    struct stage stage = {.folder = top.text, .result = result};
    int warnings = 0;
    FOREACH_ITEM (item, files) {
        if (lies_in(item, folder) || !is_needed(item))
            continue;
        const char *name = item->path + path_shared_folder(item->path, folder.path);
        if (script && item->language == script->language && warnings++ < WARNING_LIMIT)
            entry_warn_of_rival(script, item, result);
        /* The project's own files stay, unless they are data. */
        const struct item *own = inventory_find(files, path_printf("%s%s", root->text, name).text);
        if (own && warnings++ < WARNING_LIMIT)
            string_list_printf(&result->warnings, "There are two files named %s. The judge used %s.", name,
                               own->content == CONTENT_DATA ? item->path : own->path);
        const struct path target = path_join(top.text, name);
        if (own ? own->content != CONTENT_DATA : access(target.text, F_OK) == 0 || errno == ENOTDIR)
            continue;
        if (!stage_move(&stage, path_join(files->folder, item->path).text, name))
            return false;
    }
    if (warnings > WARNING_LIMIT)
        string_list_printf(&result->warnings, "Warnings of this kind that are not shown: %d.",
                           warnings - WARNING_LIMIT);
    struct error error;
    return inventory_scan(files, top.text, languages, &error) ||
           result_fail(result, VERDICT_JE, "The judge could not list the files: %s.", error.message);
}
