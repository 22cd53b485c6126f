#include "judge/support/string_list.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#include "validator/support/format.h"
#include "validator/support/suggest.h"

/* Takes over `word`, which is NULL if memory ran out. */
static void append(struct string_list *list, char *word)
{
    if (word && list->count + 2 > list->capacity) {
        char **grown = reallocarray(list->item, 2 * list->capacity + 8, sizeof *grown);
        list->failed |= !grown;
        list->item = grown ? grown : list->item;
        list->capacity = grown ? 2 * list->capacity + 8 : list->capacity;
    }
    list->failed |= !word;
    if (list->failed) {
        free(word);
        return;
    }
    list->item[list->count++] = word;
    list->item[list->count] = NULL;
}

void string_list_add(struct string_list *list, const char *word)
{
    append(list, strdup(word));
}

void string_list_printf(struct string_list *list, const char *format, ...)
{
    char *word;
    va_list arguments;
    va_start(arguments, format);
    append(list, vasprintf(&word, format, arguments) < 0 ? NULL : word);
    va_end(arguments);
}

void string_list_add_all(struct string_list *list, const struct string_list *more)
{
    list->failed |= more->failed;
    for (size_t i = 0; i < more->count; i++)
        string_list_add(list, more->item[i]);
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void string_list_sort(struct string_list *list)
{
    if (list->count)
        qsort(list->item, list->count, sizeof *list->item, compare_words);
}

void string_list_free(struct string_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->item[i]);
    free(list->item);
    *list = (struct string_list){0};
}

const char *const *string_list_items(const struct string_list *list)
{
    static const char *const none[] = {NULL};
    return list->count ? (const char *const *)list->item : none;
}

bool string_list_has(const struct string_list *list, const char *word)
{
    return suggest_find(word, string_list_items(list)) >= 0;
}

/* A command that was pasted from a handout looks right and splits wrongly. */
static bool check_pasted(const char *at, struct error *error)
{
    static const char *const lookalikes[][2] = {
        {"\u00A0", "a no-break space"}, {"\u3000", "a wide space"},  {"\u201C", "a curly quote"},
        {"\u201D", "a curly quote"},    {"\u2018", "a curly quote"},
    };
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++)
        if (strncmp(at, lookalikes[i][0], strlen(lookalikes[i][0])) == 0)
            return error_set(error, "\"%.20s\" starts with %s; type a plain one in its place", at,
                             lookalikes[i][1]);
    return true;
}

/* Returns what follows the word, or NULL. */
static const char *read_word(const char *at, struct strbuf *word, struct error *error)
{
    char quote = 0;
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (!quote && !check_pasted(at, error))
            return NULL;
        if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
            strbuf_add_char(word, *++at);
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = quote ? 0 : *at;
        else
            strbuf_add_char(word, *at);
    }
    if (quote)
        error_format(error, "a quote is never closed");
    return quote ? NULL : at;
}

bool string_list_split(struct string_list *list, const char *line, struct error *error)
{
    while (*(line += strspn(line, " \t\n\v\f\r"))) {
        AUTO_STRBUF struct strbuf word = {0};
        line = read_word(line, &word, error);
        if (!line)
            return false;
        list->failed |= word.failed;
        string_list_add(list, strbuf_text(&word));
    }
    return !list->failed || error_no_memory(error);
}

bool string_list_from_json(const cJSON *object, const char *key, struct string_list *list,
                           struct error *error)
{
    const cJSON *json = json_get(object, key);
    if (!json)
        return true;
    if (cJSON_IsString(json))
        return string_list_split(list, json->valuestring, error) || error_prefix(error, "\"%s\"", key);
    if (!cJSON_IsArray(json))
        return error_set(error, "\"%s\": must be a list of strings, or one string", key);
    int number = 1;
    for (const cJSON *item = json->child; item; item = item->next, number++) {
        if (!cJSON_IsString(item))
            return error_set(error, "\"%s\": item %d must be a string, in double quotes", key, number);
        string_list_add(list, item->valuestring);
    }
    return !list->failed || error_no_memory(error);
}

void string_list_add_json(cJSON *object, const char *key, const struct string_list *list)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < list->count; i++)
        json_add_text(array, "", list->item[i]);
}

void string_list_write_series(struct strbuf *out, const struct string_list *list, size_t most)
{
    for (size_t i = 0; i < list->count && i < most; i++)
        strbuf_printf(out, "%s%s", format_separator(i, list->count, " and "), list->item[i]);
    if (list->count > most)
        strbuf_printf(out, " and %zu more", list->count - most);
}

void string_list_write_command(struct strbuf *out, const struct string_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const char *word = list->item[i];
        const char *quote = !*word || strpbrk(word, " \t\n\v\f\r\"'\\$`&|;<>()*?") ? "'" : "";
        strbuf_printf(out, "%s%s", i ? " " : "", quote);
        for (; *word; word++)
            strbuf_add(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
        strbuf_add_text(out, quote);
    }
}
