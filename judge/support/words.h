/* Lists of strings: arguments, paths and names. */
#pragma once

#include "validator/support/json.h"

/* Owns its strings. A zeroed one is empty. As in a strbuf, `failed` stays set once memory has run out. */
struct words {
    char **item; /* NULL until something is added: see words_list */
    size_t count, capacity;
    bool failed;
};

#define AUTO_WORDS AUTO(words_free)

void words_add(struct words *words, const char *word);
void words_printf(struct words *words, const char *format, ...) PRINTF_LIKE(2);
void words_add_all(struct words *words, const struct words *more);
void words_sort(struct words *words);
void words_free(struct words *words);

/* Never NULL, and ends with NULL. Good until the next change. */
const char *const *words_list(const struct words *words);
bool words_have(const struct words *words, const char *word);

/*
 * Adds the words of a command line, with a shell's quotes and backslashes and none of its expansions. Curly
 * quotes and no-break spaces are refused unless they are quoted.
 */
bool words_split(struct words *words, const char *line, struct error *error);
/* Adds a list of strings, or one string as words_split reads it. An absent key adds nothing. */
bool words_from_json(const cJSON *object, const char *key, struct words *words, struct error *error);
/* Adds them to an object, as a list. */
void words_add_json(cJSON *object, const char *key, const struct words *words);

/* Writes "a, b and c", or with more than `most` of them, "a, b and 7 more". */
void words_write_series(struct strbuf *out, const struct words *words, size_t most);
/* Writes them as a command line that words_split reads back. */
void words_write_command(struct strbuf *out, const struct words *words);
