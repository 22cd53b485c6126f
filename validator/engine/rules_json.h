/* Rule sets as JSON. docs/rules.md describes the keys. */
#pragma once

#include "validator/engine/rules.h"
#include "validator/support/json.h"

/* From a built-in name as a string, or from an object. The caller frees the result with free(). */
struct rules *rules_from_json(const cJSON *json, struct error *error);

/* From a built-in name or the path of a JSON file. */
struct rules *rules_load(const char *name_or_path, struct error *error);

/* An object with every key, which rules_from_json reads back to the same rules. */
cJSON *rules_to_json(const struct rules *rules);
