#include "judge/language/sources.h"

#include "judge/language/entry.h"
#include "validator/support/path.h"

void sources_add_path(struct string_list *words, const char *path)
{
    string_list_printf(words, "%s%s", *path == '-' || *path == '@' ? "./" : "", path);
}

static bool is_named_main(const char *path)
{
    return strncmp(path_name(path), "main.", 5) == 0;
}

/* The end of the comment, string or character that starts here; or NULL. */
static const char *skip_non_code(const char *at)
{
    if (strncmp(at, "/*", 2) == 0) {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (strncmp(at, "//", 2) == 0)
        return at + strcspn(at, "\n");
    if (*at != '"' && *at != '\'')
        return NULL;
    const char *end = at + 1;
    while (*end && *end != *at && *end != '\n')
        end += 1 + (*end == '\\' && end[1]);
    return end + (*end == *at);
}

/* Whether it has a main() outside comments, and, unless `conditional` is allowed, outside any #if. */
static bool has_main_in_code(const struct item *item, bool conditional)
{
    AUTO_STRBUF struct strbuf code = {0};
    int depth = 0;
    for (const char *at = strbuf_text(&item->text); *at;) {
        const char *end = skip_non_code(at);
        if (*at == '#') {
            const char *word = at + 1 + strspn(at + 1, " \t");
            depth += (strncmp(word, "if", 2) == 0) - (depth && strncmp(word, "endif", 5) == 0);
        }
        if (!end && (conditional || !depth))
            strbuf_add_char(&code, *at);
        at = end ? end : at + 1;
    }
    return text_has_main(strbuf_text(&code), item->language);
}

/* Whether a header of the same name lies beside it, as util.h does beside util.c. */
static bool has_header(const struct inventory *files, const struct item *item)
{
    const int stem = (int)(path_extension(item->path) - item->path);
    for (const char *const *extension = string_list_items(&item->language->headers); *extension; extension++)
        if (inventory_find(files, path_printf("%.*s%s", stem, item->path, *extension).text))
            return true;
    return false;
}

/* `named` says that there is a main.EXT. A module may have a main() under #if, to test itself. */
static bool starts_program(const struct inventory *files, const struct item *item, bool named)
{
    return source_has_main(item) &&
           (is_named_main(item->path) || has_main_in_code(item, named && !has_header(files, item)));
}

/* The sorted names that the start includes, and that the headers and sources with no main() include. */
static void add_included(const struct inventory *files, const struct language *language,
                         const struct item *start, struct string_list *names)
{
    FOREACH_ITEM (item, files)
        if (item == start ||
            ((source_belongs(item, language) || item->content == CONTENT_HEADER) && !source_has_main(item)))
            imports_add(names, item, language);
    string_list_sort(names);
}

/*
 * Sorts the sources that no other includes into those with a main() and the rest. A source with a header is
 * still needed if only another program, such as a test, includes it.
 */
static void divide(const struct inventory *files, const struct language *language, const struct item *start,
                   struct string_list *mains, struct string_list *rest)
{
    AUTO_STRING_LIST struct string_list imports = {0}, test_imports = {0}, started = {0};
    bool named = false;
    if (start)
        add_included(files, language, start, &started);
    FOREACH_ITEM (item, files)
        named |= is_named_main(item->path) && source_belongs(item, language) && source_has_main(item);
    FOREACH_ITEM (item, files) {
        const bool other = start ? item != start && !imports_name(&started, item, language)
                                 : named && !is_named_main(item->path);
        const bool test = other && starts_program(files, item, named);
        if (source_belongs(item, language) || item->content == CONTENT_HEADER)
            imports_add(test ? &test_imports : &imports, item, language);
    }
    string_list_sort(&imports);
    string_list_sort(&test_imports);
    FOREACH_ITEM (item, files)
        if (item != start && source_belongs(item, language) && !imports_name(&imports, item, language) &&
            (!imports_name(&test_imports, item, language) || has_header(files, item)))
            sources_add_path(starts_program(files, item, named) ? mains : rest, item->path);
    rest->failed |= imports.failed || test_imports.failed || mains->failed || started.failed;
}

/* Adds the only one, or else the only main.EXT. False if there are several to choose from. */
static bool add_main(const struct string_list *mains, struct string_list *sources)
{
    const char *chosen = NULL;
    for (size_t i = 0; i < mains->count; i++) {
        if (mains->count > 1 && !is_named_main(mains->item[i]))
            continue;
        if (chosen)
            return false;
        chosen = mains->item[i];
    }
    if (chosen)
        string_list_add(sources, chosen);
    return chosen || !mains->count;
}

void sources_write_build(struct strbuf *out, const struct language *language,
                         const struct string_list *sources)
{
    static const char marker[] = "\"$@\"";
    const char *build = language->build ?: "", *place = strstr(build, marker);
    const bool once = place && !strstr(place + 1, marker);
    strbuf_printf(out, "%.*s%s", once ? (int)(place - build) : 0, build, once ? "" : "set -- ");
    string_list_write_command(out, sources);
    strbuf_printf(out, "%s%s", once ? "" : "; ", once ? place + strlen(marker) : build);
}

void sources_write_settings(struct strbuf *out, const char *key, const char *value)
{
    AUTO_JSON cJSON *text = cJSON_CreateString(value);
    strbuf_printf(out, "{\"%s\": ", key);
    json_print(out, text);
    strbuf_add_char(out, '}');
}

bool sources_choose(const struct inventory *files, const struct language *language, const char *start,
                    struct string_list *sources, struct result *result)
{
    const struct item *given = start ? inventory_find(files, start) : NULL;
    if (language->entry)
        return entry_choose(files, language, given, sources, result);
    AUTO_STRING_LIST struct string_list mains = {0};
    divide(files, language, given, &mains, sources);
    if (given)
        sources_add_path(sources, given->path);
    if (given || add_main(&mains, sources) || sources->failed)
        return !sources->failed || result_no_memory(result);
    AUTO_STRBUF struct strbuf found = {0}, build = {0}, settings = {0};
    string_list_write_series(&found, &mains, 8);
    string_list_add(sources, mains.item[0]);
    sources_write_build(&build, language, sources);
    sources_write_settings(&settings, "build", strbuf_text(&build));
    return result_fail(result, VERDICT_CE,
                       "It is unclear which program to build: %s each have a main(). Keep one, add a "
                       "makefile, or " SETTINGS_ADVICE " %s",
                       strbuf_text(&found), strbuf_text(&settings));
}

void sources_warn_of_left_out(const struct inventory *files, const struct language *language,
                              const struct string_list *sources, struct result *result)
{
    AUTO_STRING_LIST struct string_list mains = {0}, rest = {0}, left_out = {0};
    AUTO_STRBUF struct strbuf series = {0};
    divide(files, language, NULL, &mains, &rest);
    for (size_t i = 0; i < mains.count; i++)
        if (!string_list_has(sources, mains.item[i]))
            string_list_add(&left_out, mains.item[i]);
    string_list_write_series(&series, &left_out, 8);
    if (left_out.count)
        string_list_printf(&result->warnings,
                           "The build left out %s, because a program can have only one main().",
                           strbuf_text(&series));
}
