/* Lists of strings: arguments, paths and names. */
#pragma once

#include "validator/support/json.h"

/* Owns its strings. A zeroed one is empty. As in a strbuf, `failed` stays set once memory has run out. */
struct string_list {
    char **item; /* NULL until something is added: see string_list_items */
    size_t count, capacity;
    bool failed;
};

#define AUTO_STRING_LIST AUTO(string_list_free)

void string_list_add(struct string_list *list, const char *word);
void string_list_printf(struct string_list *list, const char *format, ...) PRINTF_LIKE(2);
void string_list_add_all(struct string_list *list, const struct string_list *more);
void string_list_sort(struct string_list *list);
void string_list_free(struct string_list *list);

/* Never NULL, and ends with NULL. Good until the next change. */
const char *const *string_list_items(const struct string_list *list);
bool string_list_has(const struct string_list *list, const char *word);

/*
 * Adds the words of a command line, with a shell's quotes and backslashes and none of its expansions. Curly
 * quotes and no-break spaces are refused unless they are quoted.
 */
bool string_list_split(struct string_list *list, const char *line, struct error *error);
/* Adds a list of strings, or one string as string_list_split reads it. An absent key adds nothing. */
bool string_list_from_json(const cJSON *object, const char *key, struct string_list *list,
                           struct error *error);
/* Adds them to an object, as a list. */
void string_list_add_json(cJSON *object, const char *key, const struct string_list *list);

/* Writes "a, b and c", or with more than `most` of them, "a, b and 7 more". */
void string_list_write_series(struct strbuf *out, const struct string_list *list, size_t most);
/* Writes them as a command line that string_list_split reads back. */
void string_list_write_command(struct strbuf *out, const struct string_list *list);
