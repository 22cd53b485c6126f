#include "judge/build/overlay.h"

#include <sys/stat.h>

#include "judge/build/driver.h"
#include "judge/build/include.h"
#include "judge/support/listing.h"
#include "judge/support/scratch.h"
#include "validator/support/format.h"
#include "validator/support/path.h"

#define FOREACH_LANGUAGE(each, languages)                                                                    \
    for (const struct language *(each) = (languages)->item; (each) < (languages)->item + (languages)->count; \
         (each)++)

void overlay_free(struct overlay *overlay)
{
    bundle_free(&overlay->supplied);
    inventory_free(&overlay->files);
}

static bool problem_is_faulty(struct result *result, const struct error *error)
{
    return result_fail(result, VERDICT_JE, "The judge could not add the problem's own files: %s.",
                       error->message);
}

/* ---- The language, and the file with the function ---- */

static const char *module_in(const struct problem *problem, const struct language *language)
{
    const struct driver *driver = problem->kind->driver;
    return driver && !language_is_build_system(language) ? driver->module(problem, language->name) : NULL;
}

static bool is_header(const struct item *item, const struct language *language)
{
    return path_has_extension(item->path, string_list_items(&language->headers));
}

static bool has_stem(const struct item *item, const char *stem)
{
    const char *name = path_name(item->path);
    return strncmp(name, stem, strlen(stem)) == 0 && name + strlen(stem) == path_extension(name);
}

/* The source, or the header, that lies nearest the top and has this stem. Any stem will do for NULL. */
static const struct item *find_file(const struct inventory *files, const struct language *language,
                                    const char *stem, bool header)
{
    const struct item *found = NULL;
    FOREACH_ITEM (item, files)
        if ((header ? is_header(item, language) : item->language == language) &&
            (!stem || has_stem(item, stem)) && (!found || item_depth(item) < item_depth(found)))
            found = item;
    return found;
}

static bool has_program(const struct inventory *files, const struct language *language)
{
    FOREACH_ITEM (item, files)
        if (item->language == language && item->content == CONTENT_SOURCE &&
            (!language_is_compiled(language) || source_has_main(item)))
            return true;
    return false;
}

/* The path of the included file that starts the program, or NULL. */
static const char *find_start(const struct bundle *included, const struct language *language)
{
    const char *found = NULL;
    FOREACH_ELEMENT (file, included) {
        if (language->entry && strcmp(file->path, language->entry) == 0)
            return file->path;
        if (!found && path_has_extension(file->path, string_list_items(&language->extensions)) &&
            text_has_main(strbuf_text(&file->content), language))
            found = file->path;
    }
    return found;
}

static bool includes_start(const struct problem *problem, const struct language *language)
{
    AUTO_BUNDLE struct bundle included = {0};
    struct error error; /* overlay_apply reports it */
    return !include_read(problem, language->name, &included, &error) || find_start(&included, language);
}

static const struct language *choose_for_program(const struct grading *grading, const struct inventory *files)
{
    const struct problem *problem = grading->problem;
    FOREACH_LANGUAGE (language, grading->languages)
        if (!language_is_build_system(language) && find_file(files, language, NULL, false) &&
            (has_program(files, language) || includes_start(problem, language)))
            return language;
    for (int header = 0; header < 2; header++)
        FOREACH_LANGUAGE (language, grading->languages)
            if (!language_is_build_system(language) && include_exists(problem, language->name) &&
                find_file(files, language, NULL, header))
                return language;
    return NULL;
}

/* A file of the function's name decides, then any source, and then any header. */
static const struct language *choose_for_function(const struct grading *grading,
                                                  const struct inventory *files)
{
    for (int round = 0; round < 4; round++)
        FOREACH_LANGUAGE (language, grading->languages) {
            const char *module = module_in(grading->problem, language);
            if (module && find_file(files, language, round < 2 ? module : NULL, round % 2))
                return language;
        }
    return NULL;
}

static bool explain_no_function(const struct grading *grading, const struct inventory *files,
                                const struct language *only, struct result *result)
{
    AUTO_STRING_LIST struct string_list wanted = {0}, paths = {0};
    AUTO_STRBUF struct strbuf choices = {0}, found = {0};
    FOREACH_LANGUAGE (language, grading->languages) {
        const char *module = module_in(grading->problem, language);
        if (module && (!only || language == only))
            string_list_printf(&wanted, include_exists(grading->problem, language->name) ? "*%.0s%s" : "%s%s",
                               module, language->extensions.item[0]);
    }
    for (size_t i = 0; i < wanted.count; i++)
        strbuf_printf(&choices, "%s%s", format_separator(i, wanted.count, " or "), wanted.item[i]);
    FOREACH_ITEM (item, files)
        string_list_add(&paths, item->path);
    string_list_write_series(&found, &paths, 8);
    return result_fail(result, VERDICT_CE,
                       "This problem takes a function, in a file named %s. The submission has %s.",
                       strbuf_text(&choices), paths.count ? strbuf_text(&found) : "no files");
}

bool overlay_choose(struct overlay *overlay, const struct grading *grading, const struct recipe *recipe,
                    const struct inventory *files, struct result *result)
{
    const struct problem *problem = grading->problem;
    if (grading->of_sample)
        return true;
    FOREACH_LANGUAGE (language, grading->languages)
        overlay->driven |= module_in(problem, language) != NULL;
    if (overlay->driven) {
        overlay->language = recipe->language && module_in(problem, recipe->language)
                                ? recipe->language
                                : choose_for_function(grading, files);
        return overlay->language || explain_no_function(grading, files, NULL, result);
    }
    if (!include_exists(problem, ""))
        return true;
    const bool named = recipe->language && find_file(files, recipe->language, NULL, false);
    const struct language *language = named ? recipe->language : choose_for_program(grading, files);
    overlay->language = language && include_exists(problem, language->name) ? language : NULL;
    return true;
}

/* The file of the module's name; or else the student's only source, or only header. NULL if there is none. */
static const struct item *find_function(const struct overlay *overlay, const char *module)
{
    const struct language *language = overlay->language;
    const struct item *named = find_file(&overlay->files, language, module, false)
                                   ?: find_file(&overlay->files, language, module, true);
    const struct item *source = NULL, *header = NULL;
    size_t sources = 0, headers = 0;
    FOREACH_ITEM (item, &overlay->files) {
        if (bundle_find(&overlay->supplied, item->path))
            continue;
        if (item->language == language)
            source = item, sources++;
        else if (is_header(item, language))
            header = item, headers++;
    }
    return named ?: sources == 1 ? source : !sources && headers == 1 ? header : NULL;
}

/* ---- The files ---- */

/* Removes a file or a folder, if it is there. */
static void remove_path(const char *path)
{
    if (unlink(path) != 0 && errno == EISDIR)
        scratch_remove(path);
}

/* `length` bytes of `path` name a module, or a package if a slash follows. */
static void remove_shadows_of(const struct bundle *supplied, const char *folder, const char *path, int length)
{
    const struct path module = path_printf("%.*s", length, path);
    const char *name = path_name(module.text);
    const int parent = (int)(name - module.text);
    AUTO_STRING_LIST struct string_list names = {0};
    listing_read(path_printf("%s/%.*s", folder, parent, path).text, &names);
    for (const char *const *other = string_list_items(&names); *other; other++) {
        const struct path rival = path_printf("%.*s%s", parent, path, *other);
        if (strncmp(*other, name, strlen(name)) != 0 || bundle_find(supplied, rival.text))
            continue;
        const char *rest = *other + strlen(name);
        if (*rest == '.' && path_has_extension(rest, (const char *const[]){".py", ".pyc", ".so", NULL}))
            remove_path(path_join(folder, rival.text).text);
        /* A folder is a package, and so wins over a module, only if it has an __init__. */
        if (!*rest) {
            const struct path init = path_join(rival.text, "__init__");
            remove_shadows_of(supplied, folder, init.text, (int)strlen(init.text));
        }
    }
}

void overlay_remove_shadows(const struct overlay *overlay, const char *folder)
{
    FOREACH_ELEMENT (file, &overlay->supplied) {
        const char *path = file->path, *extension = path_extension(path);
        for (const char *at = path; strcmp(extension, ".py") == 0 && at <= extension; at++)
            if (*at == '/' || at == extension)
                remove_shadows_of(&overlay->supplied, folder, path, (int)(at - path));
    }
}

/* A staged file may be a link to the student's own, so it is removed and never written to. */
static bool write_files(const struct bundle *supplied, const char *folder, struct error *error)
{
    FOREACH_ELEMENT (file, supplied) {
        for (const char *slash = file->path; (slash = strchr(slash, '/')); slash++)
            unlink(path_printf("%s/%.*s", folder, (int)(slash - file->path), file->path).text);
        const struct path path = path_join(folder, file->path);
        remove_path(path.text);
        if (!bundle_write_file(file, folder, error))
            return false;
        if (chmod(path.text, file->executable ? 0755 : 0644) != 0)
            return error_errno(error, "%s", file->path);
    }
    return true;
}

static bool is_same(const struct item *item, const struct bundle_file *file)
{
    return item->size == file->content.length &&
           (!item->text.length || memcmp(item->text.data, file->content.data, item->text.length) == 0);
}

/* Removes the student's makefile and the like, and says what is not used. */
static void set_aside(const struct overlay *overlay, const struct inventory *files, struct result *result)
{
    AUTO_STRING_LIST struct string_list replaced = {0};
    AUTO_STRBUF struct strbuf series = {0};
    FOREACH_ITEM (item, files) {
        const struct bundle_file *file = bundle_find(&overlay->supplied, item->path);
        if (file && !is_same(item, file))
            string_list_add(&replaced, item->path);
        if (file || item_depth(item) || !item->language || !language_is_build_system(item->language))
            continue;
        remove_path(path_join(files->folder, item->path).text);
        string_list_printf(&result->warnings, "%s was not used: this problem builds the program itself.",
                           item->path);
    }
    string_list_write_series(&series, &replaced, 8);
    if (replaced.count)
        string_list_printf(&result->warnings, "The judge used the problem's own %s, and not yours.",
                           strbuf_text(&series));
}

/* A name such as "agent (1).py" cannot be imported. */
static bool rename_to_module(struct path *path, const char *folder, const char *module, struct result *result)
{
    const struct path old = *path;
    *path = path_printf("%.*s%s%s", (int)(path_name(old.text) - old.text), old.text, module,
                        path_extension(old.text));
    if (strcmp(old.text, path->text) == 0)
        return true;
    string_list_printf(&result->warnings, "%s was taken as %s.", old.text, path->text);
    remove_path(path_join(folder, path->text).text);
    return rename(path_join(folder, old.text).text, path_join(folder, path->text).text) == 0 ||
           result_fail_errno(result, "The judge could not rename %s", old.text);
}

static bool add_driver(struct overlay *overlay, const struct grading *grading, struct recipe *recipe,
                       const struct inventory *files, struct result *result)
{
    const struct problem *problem = grading->problem;
    const char *module = module_in(problem, overlay->language);
    const struct item *item = find_function(overlay, module);
    if (!item)
        return explain_no_function(grading, files, overlay->language, result);
    AUTO_BUNDLE struct bundle driver = {0};
    struct error error;
    struct path path = path_printf("%s", item->path);
    if (!overlay->language->start.count && !rename_to_module(&path, files->folder, module, result))
        return false;
    if (problem->kind->driver->needs_plain_path && strpbrk(path.text, "\"\\\n\r"))
        return result_fail(
            result, VERDICT_CE,
            "The path %s has a quote, a backslash or a line break. Rename the folder or file that has it.",
            path.text);
    if (!problem->kind->driver->write(problem, overlay->language->name, path.text, &driver, &error) ||
        !write_files(&driver, files->folder, &error))
        return problem_is_faulty(result, &error);
    FOREACH_ELEMENT (file, &driver)
        if (!bundle_add(&overlay->supplied, file->path, &error))
            return problem_is_faulty(result, &error);
    recipe->start = bundle_find(&overlay->supplied, driver.item[0].path)->path;
    return true;
}

static bool scan(struct overlay *overlay, const struct grading *grading, const char *folder,
                 struct result *result)
{
    struct error error;
    overlay_remove_shadows(overlay, folder);
    return inventory_scan(&overlay->files, folder, grading->languages, &error) ||
           problem_is_faulty(result, &error);
}

bool overlay_apply(struct overlay *overlay, const struct grading *grading, struct recipe *recipe,
                   const struct inventory *files, struct result *result)
{
    struct error error;
    if (!include_read(grading->problem, overlay->language->name, &overlay->supplied, &error))
        return problem_is_faulty(result, &error);
    set_aside(overlay, files, result);
    if (!write_files(&overlay->supplied, files->folder, &error))
        return problem_is_faulty(result, &error);
    if (!scan(overlay, grading, files->folder, result))
        return false;
    const bool has_settings = bundle_find(&overlay->supplied, SETTINGS_FILE);
    if (!recipe_replace_settings(recipe, has_settings ? &overlay->files : NULL, overlay->driven, grading,
                                 result))
        return false;
    recipe->language = overlay->language;
    if (overlay->driven)
        return add_driver(overlay, grading, recipe, files, result) &&
               scan(overlay, grading, files->folder, result);
    recipe->start = find_start(&overlay->supplied, overlay->language);
    return true;
}
