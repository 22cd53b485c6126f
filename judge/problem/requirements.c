#include "judge/problem/requirements.h"

#include <string.h>

#include "validator/support/format.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-#@/"

enum {
    NAME_LIMIT = 80
};

static bool read_names(const cJSON *list, struct string_list *names, struct error *error)
{
    if (!cJSON_IsArray(list) || !list->child)
        return error_set(error, "must be a list of one or more names, in [ ]");
    for (const cJSON *item = list->child; item; item = item->next) {
        const char *name = cJSON_GetStringValue(item) ?: "";
        if (!*name || strlen(name) > NAME_LIMIT || name[strspn(name, NAME_CHARACTERS)])
            return error_set(error, "\"%.80s\" is not a name; write one name, with no version", name);
        if (names->count == PACKAGE_LIMIT)
            return error_set(error, "there may be at most %d", PACKAGE_LIMIT);
        string_list_add(names, name);
    }
    return !names->failed || error_no_memory(error);
}

static bool read_packages(const cJSON *list, const char *language, struct requirements *requirements,
                          struct error *error)
{
    if (!requirements_allow(requirements, language))
        return error_set(error, "is not among the problem's \"languages\"");
    if (!read_names(list, &requirements->packages, error))
        return false;
    while (requirements->package_languages.count < requirements->packages.count)
        if (string_list_add(&requirements->package_languages, language),
            requirements->package_languages.failed)
            return error_no_memory(error);
    return true;
}

static bool read_all_packages(const cJSON *packages, struct requirements *requirements, struct error *error)
{
    if (cJSON_IsArray(packages) && requirements->languages.count == 1)
        return read_packages(packages, requirements->languages.item[0], requirements, error);
    if (!cJSON_IsObject(packages))
        return error_set(error, "must say whose they are, as in {\"python\": [\"numpy\"]}");
    for (const cJSON *list = packages->child; list; list = list->next)
        if (!read_packages(list, list->string, requirements, error))
            return error_prefix(error, "\"%.80s\"", list->string);
    return true;
}

bool requirements_from_json(const cJSON *json, struct requirements *requirements, struct error *error)
{
    const cJSON *languages = json_get(json, "languages"), *packages = json_get(json, "packages");
    if (languages && !read_names(languages, &requirements->languages, error))
        return error_prefix(error, "\"languages\"");
    return !packages || read_all_packages(packages, requirements, error) ||
           error_prefix(error, "\"packages\"");
}

void requirements_free(struct requirements *requirements)
{
    string_list_free(&requirements->languages);
    string_list_free(&requirements->packages);
    string_list_free(&requirements->package_languages);
}

void requirements_write_languages(struct strbuf *out, const struct requirements *requirements)
{
    const struct string_list *names = &requirements->languages;
    for (size_t i = 0; i < names->count; i++)
        strbuf_printf(out, "%s%s", format_separator(i, names->count, " or "), names->item[i]);
}
