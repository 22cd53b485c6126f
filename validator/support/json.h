/*
 * Strict JSON over cJSON, which by itself accepts duplicate keys, trailing text and invalid UTF-8.
 *
 * The getters leave their output alone when the key is absent, so set defaults first. Their errors start with
 * the key; add the way to it with error_prefix.
 */
#pragma once

#include <cJSON.h>
#include <stdint.h>

#include "validator/support/strbuf.h"

enum {
    JSON_FILE_LIMIT = 1 << 20
}; /* bytes, for files that people write */

#define AUTO_JSON AUTO(json_cleanup)
void json_cleanup(cJSON **json);

/* `text` is followed by a NUL. A syntax error names the line and column. The caller deletes the result. */
cJSON *json_parse(const char *text, size_t length, struct error *error);
/* The same from a file, decoded as encoding.h says. Errors start with the path. */
cJSON *json_read_file(const char *path, size_t limit, struct error *error);

/* `object` must be an object, and each of its keys one of `known`, which ends with NULL. */
bool json_check_keys(const cJSON *object, const char *const *known, struct error *error);
bool json_require(const cJSON *object, const char *key, struct error *error);
/* "format" must be there and at most `newest`. */
bool json_check_format(const cJSON *object, int newest, struct error *error);

const cJSON *json_get(const cJSON *object, const char *key);
/* Not strict: "" unless it is a string. For JSON that the judge itself wrote. */
const char *json_text(const cJSON *object, const char *key);
bool json_get_bool(const cJSON *object, const char *key, bool *value, struct error *error);
/* The string belongs to `object`. */
bool json_get_string(const cJSON *object, const char *key, const char **value, struct error *error);
bool json_get_number(const cJSON *object, const char *key, double min, double max, double *value,
                     struct error *error);
bool json_get_int(const cJSON *object, const char *key, int min, int max, int *value, struct error *error);
/* As json_add_seed writes it. */
bool json_get_seed(const cJSON *object, const char *key, uint64_t *seed, struct error *error);
/* A string that is one of `names`, which ends with NULL; gives its index. */
bool json_get_choice(const cJSON *object, const char *key, const char *const *names, int *value,
                     struct error *error);

/* Adds text as valid UTF-8, or null for NULL. */
void json_add_text(cJSON *object, const char *key, const char *text);
/* Adds a number rounded to `digits` decimals, or null if it is not finite. */
void json_add_rounded(cJSON *object, const char *key, double value, int digits);
/* Adds a number as a decimal string, as seeds are written: a double cannot hold them. */
void json_add_seed(cJSON *object, const char *key, uint64_t seed);
/* Adds a new object to an array and returns it. */
cJSON *json_append_object(cJSON *array);

/* Adds it as one line, with no newline. "<" is escaped, so the line is also safe inside a script element. */
void json_print(struct strbuf *out, const cJSON *json);
/* Replaces a file with that line and a newline, as file_replace does. */
bool json_write_file(const char *path, const cJSON *json, struct error *error);
