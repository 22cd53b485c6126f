/* Errors, text and rule sets, as tilejudge.h gives them. */
#include "validator/library/library.h"

#include <stdarg.h>

const char *tilejudge_version(void)
{
    return TILEJUDGE_VERSION;
}

void tilejudge_free(char *text)
{
    free(text);
}

void *library_fail(struct tilejudge_error *out, enum tilejudge_error_code code, const char *format, ...)
{
    if (!out)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    out->code = code;
    vsnprintf(out->message, sizeof out->message, format, arguments);
    va_end(arguments);
    return NULL;
}

void *library_no_memory(struct tilejudge_error *out)
{
    return library_fail(out, TILEJUDGE_SYSTEM, "out of memory");
}

char *library_print(const cJSON *json, struct tilejudge_error *out)
{
    AUTO_STRBUF struct strbuf text = {.failed = !json};
    if (json)
        json_print(&text, json);
    char *printed = strbuf_detach(&text);
    return printed ? printed : library_no_memory(out);
}

struct rules *library_load_rules(const char *rules, struct error *error)
{
    if (!rules) {
        error_format(error, "name a rule set, such as \"2048\"");
        return NULL;
    }
    if (rules[strspn(rules, " \t\r\n")] != '{')
        return rules_load(rules, error);
    AUTO_JSON cJSON *json = json_parse(rules, strlen(rules), error);
    return json ? rules_from_json(json, error) : NULL;
}

char *tilejudge_rules_names(struct tilejudge_error *error)
{
    AUTO_JSON cJSON *names = cJSON_CreateArray();
    for (const struct rule_spec *spec = rules_builtin; names && spec->name[0]; spec++)
        cJSON_AddItemToArray(names, cJSON_CreateString(spec->name));
    return library_print(names, error);
}

char *tilejudge_rules_describe(const char *rules, struct tilejudge_error *error)
{
    struct error cause;
    AUTO_FREE struct rules *loaded = library_load_rules(rules, &cause);
    if (!loaded)
        return library_fail(error, TILEJUDGE_BAD_ARGUMENT, "%s", cause.message);
    AUTO_JSON cJSON *json = rules_to_json(loaded);
    cJSON *faces = cJSON_AddArrayToObject(json, "faces");
    for (int tile = 0; faces && tile <= game_top_tile(loaded->spec.game); tile++)
        cJSON_AddItemToArray(faces, cJSON_CreateNumber((double)rules_face(loaded, tile)));
    cJSON_AddBoolToObject(json, "hints", rules_have_hints(loaded));
    return library_print(json, error);
}
