#include "validator/support/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "validator/support/encoding.h"
#include "validator/support/file.h"
#include "validator/support/suggest.h"
#include "validator/support/text.h"

enum {
    DEPTH_LIMIT = 64
};

void json_cleanup(cJSON **json)
{
    cJSON_Delete(*json);
}

static bool fail_at(const char *text, const char *place, const char *cause, struct error *error)
{
    size_t line = 1, column = 1;
    for (const char *at = text; at < place; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    return error_set(error, "line %zu, column %zu: %s", line, column, cause);
}

/* Refuses what cJSON would pass on, or cut a string short at. */
static bool check_characters(const char *text, size_t length, struct error *error)
{
    bool escaped = false;
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t character;
        size = text_decode(text + at, length - at, &character);
        if (character == TEXT_REPLACEMENT && size == 1)
            return fail_at(text, text + at, "this is not UTF-8; save the file as UTF-8", error);
        if (!character || (escaped && strncmp(text + at, "u0000", 5) == 0))
            return fail_at(text, text + at, "a NUL character is not allowed", error);
        escaped = character == '\\' && !escaped;
    }
    return true;
}

static const char *syntax_cause(const char *text, size_t length, const char *place)
{
    if (strspn(text, " \t\r\n") == length)
        return "it is empty, where JSON was expected";
    const char *before = place;
    while (before > text && strchr(" \t\r\n}]", *before))
        before--;
    if (*before == ',' && before < place && strpbrk(before, "}]") && strpbrk(before, "}]") <= place)
        return "JSON allows no comma before a closing bracket";
    if (*place == '/' || (place > text && place[-1] == '/'))
        return "JSON allows no comments";
    if (place + 1 >= text + length)
        return "the JSON ends too early; a closing bracket or quote may be missing";
    return "this is not valid JSON; look for a missing comma, colon or straight double quote";
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool check_duplicates(const cJSON *json, int depth, struct error *error)
{
    if (depth > DEPTH_LIMIT)
        return error_set(error, "nested more than %d deep", DEPTH_LIMIT);
    size_t count = 0;
    for (const cJSON *child = json->child; child; child = child->next, count++) {
        if (check_duplicates(child, depth + 1, error))
            continue;
        return child->string ? error_prefix(error, "\"%.80s\"", child->string)
                             : error_prefix(error, "item %zu", count + 1);
    }
    if (!cJSON_IsObject(json) || count < 2)
        return true;
    AUTO_FREE const char **names = calloc(count, sizeof *names);
    if (!names)
        return error_no_memory(error);
    count = 0;
    for (const cJSON *child = json->child; child; child = child->next)
        names[count++] = child->string;
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++)
        if (compare_names(&names[i - 1], &names[i]) == 0)
            return error_set(error, "duplicate key \"%.80s\"; keep one", names[i]);
    return true;
}

cJSON *json_parse(const char *text, size_t length, struct error *error)
{
    if (!check_characters(text, length, error))
        return NULL;
    const char *end = text;
    AUTO_JSON cJSON *json = cJSON_ParseWithLengthOpts(text, length + 1, &end, false);
    if (!json) {
        fail_at(text, end, syntax_cause(text, length, end), error);
        return NULL;
    }
    end += strspn(end, " \t\r\n");
    if (*end) {
        fail_at(text, end, "text follows the end of the JSON", error);
        return NULL;
    }
    return check_duplicates(json, 0, error) ? TAKE(json) : NULL;
}

cJSON *json_read_file(const char *path, size_t limit, struct error *error)
{
    AUTO_STRBUF struct strbuf text = {0};
    if (!file_read(path, limit, &text, error))
        return NULL;
    cJSON *json =
        encoding_decode_unicode(&text, error) ? json_parse(strbuf_text(&text), text.length, error) : NULL;
    if (!json)
        error_format_prefix(error, "%s", path);
    return json;
}

bool json_check_keys(const cJSON *object, const char *const *known, struct error *error)
{
    if (!cJSON_IsObject(object))
        return error_set(error, "must be an object, in { }");
    for (const cJSON *child = object->child; child; child = child->next) {
        if (suggest_find(child->string, known) < 0) {
            suggest_error(error, "key", child->string, known);
            return false;
        }
    }
    return true;
}

bool json_require(const cJSON *object, const char *key, struct error *error)
{
    return json_get(object, key) || error_set(error, "the key \"%s\" is missing", key);
}

bool json_check_format(const cJSON *object, int newest, struct error *error)
{
    int format = 0;
    if (!json_get(object, "format"))
        return error_set(error, "the key \"format\" is missing; add \"format\": %d", newest);
    if (!json_get_int(object, "format", 1, INT32_MAX, &format, error))
        return false;
    return format <= newest ||
           error_set(error, "\"format\": %d needs a newer tilejudge; this one reads up to %d", format,
                     newest);
}

const cJSON *json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_get(object, key)) ?: "";
}

bool json_get_bool(const cJSON *object, const char *key, bool *value, struct error *error)
{
    const cJSON *item = json_get(object, key);
    if (item && !cJSON_IsBool(item))
        return error_set(error, "\"%s\": must be true or false", key);
    if (item)
        *value = cJSON_IsTrue(item);
    return true;
}

bool json_get_string(const cJSON *object, const char *key, const char **value, struct error *error)
{
    const cJSON *item = json_get(object, key);
    if (item && !cJSON_IsString(item))
        return error_set(error, "\"%s\": must be a string, in double quotes", key);
    if (item)
        *value = item->valuestring;
    return true;
}

bool json_get_number(const cJSON *object, const char *key, double min, double max, double *value,
                     struct error *error)
{
    const cJSON *item = json_get(object, key);
    if (item && !(cJSON_IsNumber(item) && item->valuedouble >= min && item->valuedouble <= max))
        return error_set(error, "\"%s\": must be a number from %.15g to %.15g", key, min, max);
    if (item)
        *value = item->valuedouble;
    return true;
}

bool json_get_int(const cJSON *object, const char *key, int min, int max, int *value, struct error *error)
{
    double number = *value;
    if (!json_get_number(object, key, min, max, &number, error) || number != floor(number))
        return error_set(error, "\"%s\": must be a whole number from %d to %d", key, min, max);
    *value = (int)number;
    return true;
}

bool json_get_seed(const cJSON *object, const char *key, uint64_t *seed, struct error *error)
{
    const cJSON *item = json_get(object, key);
    if (!item)
        return true;
    const char *digits = cJSON_GetStringValue(item) ?: "";
    errno = 0;
    *seed = strtoull(digits, NULL, 10);
    return (*digits && !errno && !digits[strspn(digits, "0123456789")]) ||
           error_set(error, "\"%s\": must be a whole number below 2^64, in double quotes", key);
}

bool json_get_choice(const cJSON *object, const char *key, const char *const *names, int *value,
                     struct error *error)
{
    const char *name = NULL;
    if (!json_get_string(object, key, &name, error))
        return false;
    if (name && suggest_find(name, names) < 0) {
        suggest_error(error, "value", name, names);
        return error_prefix(error, "\"%s\"", key);
    }
    if (name)
        *value = suggest_find(name, names);
    return true;
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    if (!text) {
        cJSON_AddNullToObject(object, key);
        return;
    }
    AUTO_STRBUF struct strbuf valid = {0};
    text_add_valid(&valid, text, strlen(text));
    cJSON_AddStringToObject(object, key, strbuf_text(&valid));
}

void json_add_rounded(cJSON *object, const char *key, double value, int digits)
{
    const double scale = pow(10, digits);
    if (isfinite(value))
        cJSON_AddNumberToObject(object, key, round(value * scale) / scale);
    else
        cJSON_AddNullToObject(object, key);
}

void json_add_seed(cJSON *object, const char *key, uint64_t seed)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, seed);
    cJSON_AddStringToObject(object, key, digits);
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    if (cJSON_AddItemToArray(array, object))
        return object;
    cJSON_Delete(object);
    return NULL;
}

void json_print(struct strbuf *out, const cJSON *json)
{
    AUTO_FREE char *text = cJSON_PrintUnformatted(json);
    out->failed |= !text;
    for (const char *at = text; at && *at;) {
        const size_t plain = strcspn(at, "<");
        strbuf_add(out, at, plain);
        at += plain;
        if (*at) {
            strbuf_add_text(out, "\\u003c");
            at++;
        }
    }
}

bool json_write_file(const char *path, const cJSON *json, struct error *error)
{
    AUTO_STRBUF struct strbuf line = {0};
    json_print(&line, json);
    strbuf_add_char(&line, '\n');
    return file_replace_text(path, &line, error);
}
