/*
 * The language's usual name wins among the sources nearest the top. Otherwise the entry is the one there that
 * nothing imports. Tests and the like give way to a program, and a chart's script to the usual name further
 * down, unless they show signs of being what talks to the judge.
 */
#include "judge/build/entry.h"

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

static bool says(const struct item *item, const char *text)
{
    return strstr(strbuf_text(&item->text), text);
}

/* A program saves a log where it is told to, or reads the judge's lines. */
static bool talks_to_judge(const struct item *item)
{
    static const char *const signs[] = {"--save",          "save=", "\"save\"", "'save'",
                                        "tilejudge-games", "stdin", "input("};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (says(item, signs[i]))
            return true;
    return false;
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
    const char *rest = item->path;
    for (size_t i = 0; item->path[i] && item->path[i] == entry->path[i]; i++)
        rest = item->path[i] == '/' ? item->path + i + 1 : rest;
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

/* Code that sets its own search path may mean a file in any folder. */
static void add_maybe_imported(struct search *search, const struct item *entry, struct string_list *paths)
{
    add_imported(search, entry, inventory_mentions(search->files, "sys.path"), paths);
}

/* Among the sources nearest the top. */
static void choose_at_top(struct search *search, bool with_helpers, struct choice *choice)
{
    const struct language *language = search->language;
    AUTO_STRING_LIST struct string_list imports = {0};
    size_t top = SIZE_MAX;
    FOREACH_ITEM (item, search->files) {
        if (!source_belongs(item, language) || (!with_helpers && is_helper(item)))
            continue;
        imports_add(&imports, item, language);
        top = item_depth(item) < top ? item_depth(item) : top;
    }
    string_list_sort(&imports);
    FOREACH_ITEM (item, search->files) {
        if (!source_belongs(item, language) || (!with_helpers && is_helper(item)) || item_depth(item) != top)
            continue;
        if (strcmp(path_name(item->path), language->entry) == 0) {
            choice->entry = item;
            break;
        }
        if (item->size && !imports_name(&imports, item, language)) {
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

static bool is_set_aside(const struct item *item)
{
    static const char *const folders[] = {"old", "backup", "bak", "test", "tool", "example", "sample"};
    for (const char *part = item->path; strchr(part, '/'); part = strchr(part, '/') + 1)
        for (size_t i = 0; i < COUNT_OF(folders); i++)
            if (strncasecmp(part, folders[i], strlen(folders[i])) == 0)
                return true;
    return false;
}

/* A file named like a test may be all that starts the module that it imports. */
static bool gives_way_as_helper(struct search *search, const struct item *helper, const struct item *other)
{
    AUTO_STRING_LIST struct string_list imported = {0};
    add_maybe_imported(search, helper, &imported);
    return !talks_to_judge(helper) && !says(helper, "argv") &&
           (says(other, "__main__") || !string_list_has(&imported, other->path));
}

static bool gives_way_to_usual(struct search *search, const struct item *upper, const struct item *usual)
{
    AUTO_STRING_LIST struct string_list imported = {0};
    add_maybe_imported(search, upper, &imported);
    for (const char *const *path = string_list_items(&imported); *path; path++) {
        const struct item *item = inventory_find(search->files, *path);
        if (item == usual || (item && talks_to_judge(item)))
            return false;
    }
    return !talks_to_judge(upper) && !says(upper, search->language->entry) && !is_set_aside(usual);
}

static void choose(struct search *search, struct choice *choice)
{
    choose_at_top(search, true, choice);
    const struct item *first = choice->entry;
    if (!first || is_helper(first)) {
        AUTO(choice_free) struct choice plain = {0};
        choose_at_top(search, false, &plain);
        if (plain.entry && (!first || gives_way_as_helper(search, first, plain.entry)))
            choice->entry = plain.entry;
    }
    const struct item *upper = choice->entry, *usual = find_only(search, search->language->entry);
    if (!upper) {
        choice->entry = usual && !is_set_aside(usual) ? usual : find_only(search, "__main__.py");
    } else if (usual && usual != upper) {
        const bool gives_way = gives_way_to_usual(search, upper, usual);
        choice->entry = gives_way ? usual : upper;
        choice->rival = gives_way ? upper : usual;
    }
}

const struct item *entry_find(const struct inventory *files, const struct language *language)
{
    AUTO(choice_free) struct choice choice = {0};
    choose(&(struct search){.files = files, .language = language}, &choice);
    return choice.entry;
}

static bool explain_unclear(const struct language *language, const struct string_list *candidates,
                            struct result *result)
{
    AUTO_STRBUF struct strbuf found = {0}, example = {0};
    string_list_write_series(&found, candidates, 8);
    if (language->run.count)
        strbuf_printf(&example, "{\"run\": \"%s %s\"}", language->run.item[0],
                      candidates->count ? candidates->item[0] : "FILE");
    else
        strbuf_add_text(&example, "{\"build\": \"COMMAND\"}");
    return result_fail(result, VERDICT_CE,
                       "It is unclear which file to start: there is no %s, and %s%s. Name the right one %s, "
                       "or " SETTINGS_ADVICE " %s.",
                       language->entry,
                       candidates->count ? "nothing imports "
                                         : "every file is empty or is imported by another",
                       strbuf_text(&found), language->entry, strbuf_text(&example));
}

bool entry_choose(const struct inventory *files, const struct language *language, struct string_list *sources,
                  struct result *result)
{
    struct search search = {.files = files, .language = language};
    AUTO(choice_free) struct choice choice = {0};
    choose(&search, &choice);
    if (choice.entry) {
        sources_add_path(sources, choice.entry->path);
        /* A file that is only perhaps imported must not fail the build. */
        add_imported(&search, choice.entry, false, sources);
    }
    if (search.failed)
        return result_no_memory(result);
    if (!choice.entry)
        return explain_unclear(language, &choice.candidates, result);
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
