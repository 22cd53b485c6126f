#include "judge/grading/sources.h"

#include "judge/grading/wording.h"

enum {
    LINE_LIMIT = 400,     /* bytes of a line that patterns see */
    IMPORT_LIMIT = 100000 /* words kept from imports */
};

/* Finds the next line from *at that matches, and leaves the matching part in `found`. */
static bool next_match(const regex_t *pattern, const char **at, char found[LINE_LIMIT + 1])
{
    while (pattern && **at) {
        const size_t length = strcspn(*at, "\n"), seen = length < LINE_LIMIT ? length : LINE_LIMIT;
        *(char *)mempcpy(found, *at, seen) = '\0';
        *at += length + ((*at)[length] != '\0');
        regmatch_t match;
        if (seen && regexec(pattern, found, 1, &match, 0) == 0) {
            found[match.rm_eo] = '\0';
            memmove(found, found + match.rm_so, match.rm_eo - match.rm_so + 1);
            return true;
        }
    }
    return false;
}

bool source_has_main(const struct item *item)
{
    char found[LINE_LIMIT + 1];
    const char *at = strbuf_text(&item->text);
    return item->content == CONTENT_SOURCE && next_match(item->language->main, &at, found);
}

void sources_add_path(struct words *words, const char *path)
{
    words_printf(words, "%s%s", *path == '-' || *path == '@' ? "./" : "", path);
}

static bool belongs(const struct item *item, const struct language *language)
{
    return item->content == CONTENT_SOURCE &&
           (item->language == language || words_have(&language->with, item->language->name));
}

/* How an import names the file: a module by its stem, an included source by its whole name. */
static void import_name(const struct item *item, const struct language *language, char name[LINE_LIMIT + 1])
{
    const char *start = path_name(item->path);
    snprintf(name, LINE_LIMIT + 1, "%.*s",
             language->entry ? (int)(path_extension(start) - start) : LINE_LIMIT, start);
}

static void gather_imports(const struct inventory *files, const struct language *language,
                           struct words *imports)
{
    const char *separators = language->entry ? " \t\r,;\"'<>(){}/\\:." : " \t\r\"/\\";
    FOREACH_ITEM (item, files) {
        if (!belongs(item, language) && (language->entry || item->content != CONTENT_HEADER))
            continue;
        char found[LINE_LIMIT + 1], own[LINE_LIMIT + 1], *rest;
        import_name(item, language, own);
        for (const char *at = strbuf_text(&item->text);
             imports->count < IMPORT_LIMIT && next_match(language->imports, &at, found);)
            for (const char *word = strtok_r(found, separators, &rest); word;
                 word = strtok_r(NULL, separators, &rest))
                if (strcmp(word, own) != 0)
                    words_add(imports, word);
    }
    words_sort(imports);
}

static int compare_word(const void *word, const void *entry)
{
    return strcmp(word, *(char *const *)entry);
}

static bool is_imported(const struct item *item, const struct language *language, const struct words *imports)
{
    char name[LINE_LIMIT + 1];
    import_name(item, language, name);
    return bsearch(name, words_list(imports), imports->count, sizeof(char *), compare_word);
}

/* The sources nearest the top that could start the program. The language's usual one wins outright. */
static void find_entries(const struct inventory *files, const struct language *language,
                         const struct words *imports, struct words *entries)
{
    size_t top = SIZE_MAX;
    FOREACH_ITEM (item, files)
        if (belongs(item, language) && item_depth(item) < top)
            top = item_depth(item);
    FOREACH_ITEM (item, files) {
        if (!belongs(item, language))
            continue;
        if (strcmp(path_name(item->path), language->entry) == 0 && item_depth(item) == top) {
            words_free(entries);
            sources_add_path(entries, item->path);
            return;
        }
        if (item_depth(item) == top && item->size && !is_imported(item, language, imports))
            sources_add_path(entries, item->path);
    }
}

static bool choose_entry(const struct inventory *files, const struct language *language,
                         const struct words *imports, struct words *sources, struct result *result)
{
    find_entries(files, language, imports, sources);
    if (sources->count == 1) {
        FOREACH_ITEM (item, files)
            if (belongs(item, language) && is_imported(item, language, imports))
                sources_add_path(sources, item->path);
        return true;
    }
    AUTO_STRBUF struct strbuf found = {0}, example = {0};
    words_write_series(&found, sources, 8);
    if (language->run.count)
        strbuf_printf(&example, "{\"run\": \"%s %s\"}", language->run.item[0],
                      sources->count ? sources->item[0] : "FILE");
    else
        strbuf_add_text(&example, "{\"build\": \"COMMAND\"}");
    return result_fail(result, VERDICT_CE,
                       "It is unclear which file to start: there is no %s, and %s%s. Name the right one %s, "
                       "or " SETTINGS_ADVICE " %s.",
                       language->entry,
                       sources->count ? "nothing imports " : "every file is empty or is imported by another",
                       strbuf_text(&found), language->entry, strbuf_text(&example));
}

static bool is_named_main(const char *path)
{
    return strncmp(path_name(path), "main.", 5) == 0;
}

/* All sources but those that another includes. Of several with a main(), only main.EXT. */
static bool choose_all(const struct inventory *files, const struct language *language,
                       const struct words *imports, struct words *sources, struct result *result)
{
    AUTO_WORDS struct words mains = {0};
    size_t named_main = 0;
    FOREACH_ITEM (item, files) {
        if (!belongs(item, language) || is_imported(item, language, imports))
            continue;
        const bool starts = source_has_main(item);
        named_main += starts && is_named_main(item->path);
        sources_add_path(starts ? &mains : sources, item->path);
    }
    if (mains.count > 1 && named_main != 1) {
        AUTO_STRBUF struct strbuf found = {0};
        words_write_series(&found, &mains, 8);
        return result_fail(result, VERDICT_CE,
                           "It is unclear which program to build: %s each have a main(). Keep one, add a "
                           "makefile, or " SETTINGS_ADVICE " {\"build\": \"%s -O2 -o program %s\"}.",
                           strbuf_text(&found), strcmp(language->name, "c") == 0 ? "cc" : language->name,
                           mains.item[0]);
    }
    for (size_t i = 0; i < mains.count; i++)
        if (mains.count == 1 || is_named_main(mains.item[i]))
            words_add(sources, mains.item[i]);
    sources->failed |= mains.failed;
    return true;
}

bool sources_choose(const struct inventory *files, const struct language *language, struct words *sources,
                    struct result *result)
{
    AUTO_WORDS struct words imports = {0};
    gather_imports(files, language, &imports);
    const bool chosen =
        (language->entry ? choose_entry : choose_all)(files, language, &imports, sources, result);
    return imports.failed || sources->failed ? result_no_memory(result) : chosen;
}
