/* Rule sets for the validator's tests. */
#pragma once

#include "tests/support/unit.h"
#include "validator/engine/rules_json.h"

/* From JSON written with single quotes, to keep it readable here. NULL if it is refused. */
static inline struct rules *try_rules(const char *text, struct error *error)
{
    AUTO_FREE char *copy = strdup(text);
    for (char *quote; (quote = strchr(copy, '\''));)
        *quote = '"';
    AUTO_JSON cJSON *json = json_parse(copy, strlen(copy), error);
    return json ? rules_from_json(json, error) : NULL;
}

static inline struct rules *make_rules(const char *text)
{
    struct error error;
    struct rules *rules = try_rules(text, &error);
    if (!rules) {
        fail_msg("%s: %s", text, error.message);
        abort();
    }
    return rules;
}
