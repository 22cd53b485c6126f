#include "judge/language/imports.h"

#include <string.h>

#include "validator/support/path.h"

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

bool text_has_main(const char *text, const struct language *language)
{
    char found[LINE_LIMIT + 1];
    return next_match(language->main, &text, found);
}

bool source_has_main(const struct item *item)
{
    return item->content == CONTENT_SOURCE && text_has_main(strbuf_text(&item->text), item->language);
}

bool source_belongs(const struct item *item, const struct language *language)
{
    return item->language &&
           (item->language == language || string_list_has(&language->with, item->language->name));
}

/* How an import names the file: a module by its stem, an included source by its whole name. */
static void import_name(const struct item *item, const struct language *language, char name[LINE_LIMIT + 1])
{
    const char *start = path_name(item->path);
    snprintf(name, LINE_LIMIT + 1, "%.*s",
             language->entry ? (int)(path_extension(start) - start) : LINE_LIMIT, start);
}

void imports_add(struct string_list *imports, const struct item *item, const struct language *language)
{
    const char *separators = language->entry ? " \t\r,;\"'<>(){}/\\:." : " \t\r\"/\\";
    char found[LINE_LIMIT + 1], own[LINE_LIMIT + 1], *rest;
    import_name(item, language, own);
    for (const char *at = strbuf_text(&item->text);
         imports->count < IMPORT_LIMIT && next_match(language->imports, &at, found);)
        for (const char *word = strtok_r(found, separators, &rest); word;
             word = strtok_r(NULL, separators, &rest))
            if (strcmp(word, own) != 0)
                string_list_add(imports, word);
}

static int compare_word(const void *word, const void *entry)
{
    return strcmp(word, *(char *const *)entry);
}

bool imports_have(const struct string_list *imports, const char *word, size_t length)
{
    char name[LINE_LIMIT + 1];
    snprintf(name, sizeof name, "%.*s", (int)length, word);
    return bsearch(name, string_list_items(imports), imports->count, sizeof(char *), compare_word);
}

bool imports_name(const struct string_list *imports, const struct item *item, const struct language *language)
{
    char name[LINE_LIMIT + 1];
    import_name(item, language, name);
    return imports_have(imports, name, strlen(name));
}
