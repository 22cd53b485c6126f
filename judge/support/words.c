#include "judge/support/words.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#include "validator/support/suggest.h"

/* Takes over `word`, which is NULL if memory ran out. */
static void append(struct words *words, char *word)
{
    if (word && words->count + 2 > words->capacity) {
        char **grown = reallocarray(words->item, 2 * words->capacity + 8, sizeof *grown);
        words->failed |= !grown;
        words->item = grown ? grown : words->item;
        words->capacity = grown ? 2 * words->capacity + 8 : words->capacity;
    }
    words->failed |= !word;
    if (words->failed) {
        free(word);
        return;
    }
    words->item[words->count++] = word;
    words->item[words->count] = NULL;
}

void words_add(struct words *words, const char *word)
{
    append(words, strdup(word));
}

void words_printf(struct words *words, const char *format, ...)
{
    char *word;
    va_list arguments;
    va_start(arguments, format);
    append(words, vasprintf(&word, format, arguments) < 0 ? NULL : word);
    va_end(arguments);
}

void words_add_all(struct words *words, const struct words *more)
{
    words->failed |= more->failed;
    for (size_t i = 0; i < more->count; i++)
        words_add(words, more->item[i]);
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void words_sort(struct words *words)
{
    if (words->count)
        qsort(words->item, words->count, sizeof *words->item, compare_words);
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->item[i]);
    free(words->item);
    *words = (struct words){0};
}

const char *const *words_list(const struct words *words)
{
    static const char *const none[] = {NULL};
    return words->count ? (const char *const *)words->item : none;
}

bool words_have(const struct words *words, const char *word)
{
    return suggest_find(word, words_list(words)) >= 0;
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

bool words_split(struct words *words, const char *line, struct error *error)
{
    while (*(line += strspn(line, " \t\n\v\f\r"))) {
        AUTO_STRBUF struct strbuf word = {0};
        line = read_word(line, &word, error);
        if (!line)
            return false;
        words->failed |= word.failed;
        words_add(words, strbuf_text(&word));
    }
    return !words->failed || error_no_memory(error);
}

bool words_from_json(const cJSON *object, const char *key, struct words *words, struct error *error)
{
    const cJSON *json = json_get(object, key);
    if (!json)
        return true;
    if (cJSON_IsString(json))
        return words_split(words, json->valuestring, error) || error_prefix(error, "\"%s\"", key);
    if (!cJSON_IsArray(json))
        return error_set(error, "\"%s\": must be a list of strings, or one string", key);
    int number = 1;
    for (const cJSON *item = json->child; item; item = item->next, number++) {
        if (!cJSON_IsString(item))
            return error_set(error, "\"%s\": item %d must be a string, in double quotes", key, number);
        words_add(words, item->valuestring);
    }
    return !words->failed || error_no_memory(error);
}

void words_add_json(cJSON *object, const char *key, const struct words *words)
{
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < words->count; i++)
        json_add_text(list, "", words->item[i]);
}

void words_write_series(struct strbuf *out, const struct words *words, size_t most)
{
    for (size_t i = 0; i < words->count && i < most; i++)
        strbuf_printf(out, "%s%s", !i ? "" : i + 1 == words->count ? " and " : ", ", words->item[i]);
    if (words->count > most)
        strbuf_printf(out, " and %zu more", words->count - most);
}

void words_write_command(struct strbuf *out, const struct words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->item[i];
        const char *quote = !*word || strpbrk(word, " \t\n\v\f\r\"'\\$`&|;<>()*?") ? "'" : "";
        strbuf_printf(out, "%s%s", i ? " " : "", quote);
        for (; *word; word++)
            strbuf_add(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
        strbuf_add_text(out, quote);
    }
}
