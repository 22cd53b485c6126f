/*
 * The entry is the main.py nearest the top. With none, it is the one top-level file that nothing imports, or
 * else __main__.py. A top-level file that imports a main.py below it wins over that. Tests and the like start
 * only if nothing else can.
 */
#include "judge/language/entry.h"

#include <fnmatch.h>

#include "validator/support/path.h"

enum {
    IMPORT_DEPTH = 16
};

struct search {
    const struct inventory *files;
    const struct language *language;
    bool failed; /* memory ran out */
};

struct choice {
    const struct item *entry;      /* or NULL */
    const struct item *rival;      /* what else might have been meant, or NULL */
    struct string_list candidates; /* the sources nearest the top that nothing imports */
};

static void choice_free(struct choice *choice)
{
    string_list_free(&choice->candidates);
}

static bool is_helper(const struct item *item)
{
    for (const char *const *pattern = string_list_items(&item->language->helpers); *pattern; pattern++)
        if (fnmatch(*pattern, path_name(item->path), 0) == 0)
            return true;
    return false;
}

/* Python looks beside the entry, and in the folders that imports name. */
static bool is_in_reach(const struct item *item, const struct item *entry, const struct string_list *imports)
{
    const char *rest = item->path + path_shared_folder(item->path, entry->path);
    for (const char *slash; (slash = strchr(rest, '/')); rest = slash + 1)
        if (!imports_have(imports, rest, slash - rest))
            return false;
    return true;
}

/* Adds the paths of what the entry imports, itself or through others, from `anywhere` or within its reach. */
static void add_imported(struct search *search, const struct item *entry, bool anywhere,
                         struct string_list *paths)
{
    const struct inventory *files = search->files;
    const struct language *language = search->language;
    AUTO_STRING_LIST struct string_list imports = {0};
    AUTO_FREE bool *reached = calloc(files->count, sizeof *reached);
    imports_add(&imports, entry, language);
    for (size_t depth = 0, known = 0; reached && depth < IMPORT_DEPTH && known < imports.count; depth++) {
        AUTO_STRING_LIST struct string_list more = {0};
        known = imports.count;
        string_list_sort(&imports);
        FOREACH_ITEM (item, files) {
            if (item == entry || reached[item - files->item] || !source_belongs(item, language) ||
                !imports_name(&imports, item, language) ||
                (language->class == CLASS_PYTHON && !anywhere && !is_in_reach(item, entry, &imports)))
                continue;
            reached[item - files->item] = true;
            sources_add_path(paths, item->path);
            imports_add(&more, item, language);
        }
        string_list_add_all(&imports, &more);
        search->failed |= more.failed;
    }
    search->failed |= !reached || imports.failed || paths->failed;
}

static bool may_start(const struct item *item, const struct language *language, bool with_helpers)
{
    return source_belongs(item, language) && (with_helpers || !is_helper(item)) &&
           (!language->main || text_has_main(strbuf_text(&item->text), language));
}

/* Among the sources nearest the top. */
static void choose_at_top(struct search *search, bool with_helpers, struct choice *choice)
{
    const struct language *language = search->language;
    AUTO_STRING_LIST struct string_list imports = {0};
    size_t top = SIZE_MAX;
    bool found_usual = false;
    FOREACH_ITEM (item, search->files) {
        if (!may_start(item, language, with_helpers))
            continue;
        imports_add(&imports, item, language);
        top = item_depth(item) < top ? item_depth(item) : top;
    }
    string_list_sort(&imports);
    FOREACH_ITEM (item, search->files) {
        if (!may_start(item, language, with_helpers) || item_depth(item) != top)
            continue;
        /* Files with the usual name push the others out. */
        const bool usual = strcmp(path_name(item->path), language->entry) == 0;
        if (usual && !found_usual)
            string_list_free(&choice->candidates);
        found_usual |= usual;
        if (usual || (!found_usual && item->size && !imports_name(&imports, item, language))) {
            choice->entry = choice->candidates.count ? NULL : item;
            sources_add_path(&choice->candidates, item->path);
        }
    }
    search->failed |= imports.failed || choice->candidates.failed;
}

static const struct item *find_only(const struct search *search, const char *name)
{
    const struct item *found = NULL;
    FOREACH_ITEM (item, search->files) {
        if (!source_belongs(item, search->language) || strcmp(path_name(item->path), name) != 0)
            continue;
        if (found)
            return NULL;
        found = item;
    }
    return found;
}

/* In any folder, since code can add to its own search path. */
static bool imports_file(struct search *search, const struct item *source, const struct item *file)
{
    AUTO_STRING_LIST struct string_list imported = {0};
    add_imported(search, source, true, &imported);
    return string_list_has(&imported, file->path);
}

static bool has_only_helpers(const struct search *search)
{
    FOREACH_ITEM (item, search->files)
        if (source_belongs(item, search->language) && item->size && !is_helper(item))
            return false;
    return true;
}

static void choose(struct search *search, struct choice *choice)
{
    choose_at_top(search, has_only_helpers(search), choice);
    const struct item *upper = choice->entry, *usual = find_only(search, search->language->entry);
    if (!upper) {
        choice->entry = usual ? usual : find_only(search, "__main__.py");
    } else if (usual && usual != upper && !imports_file(search, upper, usual)) {
        choice->entry = usual;
        choice->rival = upper;
    }
}

const struct item *entry_find(const struct inventory *files, const struct language *language)
{
    AUTO(choice_free) struct choice choice = {0};
    choose(&(struct search){.files = files, .language = language}, &choice);
    return choice.entry;
}

static bool explain_unclear(const struct inventory *files, const struct language *language,
                            const struct string_list *candidates, struct result *result)
{
    AUTO_STRING_LIST struct string_list all = {0}, command = {0};
    AUTO_STRBUF struct strbuf found = {0}, line = {0}, settings = {0};
    FOREACH_ITEM (item, files)
        if (source_belongs(item, language))
            sources_add_path(&all, item->path);
    const struct string_list *choices = candidates->count ? candidates : &all;
    if (all.count && !candidates->count && language->main && !language->imports)
        return result_fail(result, VERDICT_CE, "No %s file has a main function. Put it in %s.",
                           language->name, language->entry);
    if (!choices->count)
        return result_fail(result, VERDICT_CE, "There is no %s file to start.", language->name);
    string_list_write_series(&found, choices, 8);
    if (language->main && !language->imports)
        return result_fail(result, VERDICT_CE,
                           "It is unclear which file to start: %s each have a main function. Keep one, or "
                           "put the right one in %s.",
                           strbuf_text(&found), language->entry);
    string_list_add_all(&command, &language->run);
    string_list_add(&command, choices->item[0]);
    if (language->run.count)
        string_list_write_command(&line, &command);
    else
        sources_write_build(&line, language, &command);
    sources_write_settings(&settings, language->run.count ? "run" : "build", strbuf_text(&line));
    return result_fail(result, VERDICT_CE,
                       "It is unclear which file to start: %s%s. Give the name %s to the right one alone, "
                       "or " SETTINGS_ADVICE " %s",
                       candidates->count ? "nothing imports " : "another file imports each of ",
                       strbuf_text(&found), language->entry, strbuf_text(&settings));
}

bool entry_choose(const struct inventory *files, const struct language *language, const struct item *start,
                  struct string_list *sources, struct result *result)
{
    struct search search = {.files = files, .language = language};
    AUTO(choice_free) struct choice choice = {.entry = start};
    if (!start)
        choose(&search, &choice);
    if (choice.entry) {
        sources_add_path(sources, choice.entry->path);
        /* A file that is only perhaps imported must not fail the build. */
        add_imported(&search, choice.entry, false, sources);
    }
    if (search.failed)
        return result_no_memory(result);
    if (!choice.entry)
        return explain_unclear(files, language, &choice.candidates, result);
    if (choice.rival)
        entry_warn_of_rival(choice.entry, choice.rival, result);
    return true;
}

void entry_warn_of_rival(const struct item *entry, const struct item *rival, struct result *result)
{
    string_list_printf(
        &result->warnings,
        "%s was started, not %s. If that is wrong, name the right one as \"run\" in " SETTINGS_FILE ".",
        entry->path, rival->path);
}
