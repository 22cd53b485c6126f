/* A problem's "languages" and "packages". build/requirements_check.h tries them on this machine. */
#pragma once

#include "judge/support/string_list.h"

enum {
    PACKAGE_LIMIT = 32
};

/* Zeroed for a problem that takes any language and needs no package. */
struct requirements {
    struct string_list languages;
    struct string_list packages, package_languages; /* in step */
};

/* From the whole of problem.json. Call requirements_free either way. */
bool requirements_from_json(const cJSON *json, struct requirements *requirements, struct error *error);
void requirements_free(struct requirements *requirements);

static inline bool requirements_allow(const struct requirements *requirements, const char *language)
{
    return !requirements->languages.count || string_list_has(&requirements->languages, language);
}

/* Adds the languages as words, such as "c, c++ or python". */
void requirements_write_languages(struct strbuf *out, const struct requirements *requirements);
