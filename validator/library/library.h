/* What the files behind tilejudge.h share. */
#pragma once

#include "validator/engine/rules_json.h"
#include "validator/tilejudge.h"
#include "validator/validate/validate.h"

/* Each fills `out`, which may be NULL, and returns NULL. */
void *library_fail(struct tilejudge_error *out, enum tilejudge_error_code code, const char *format, ...)
    PRINTF_LIKE(3);
void *library_no_memory(struct tilejudge_error *out);

/* JSON as one line of text, for tilejudge_free. NULL for `json` means that memory ran out. */
char *library_print(const cJSON *json, struct tilejudge_error *out);

/* From a `rules` argument. The caller frees the result with free(). */
struct rules *library_load_rules(const char *rules, struct error *error);

/* An `options` argument, read. */
struct library_options {
    struct validate_options validate;
    const char *file;
    bool text;
    cJSON *json;         /* owns `file` */
    struct rules *rules; /* owns validate.rules */
};

/* Call library_options_free even if it fails. */
bool library_options_read(const char *text, struct library_options *options, struct error *error);
void library_options_free(struct library_options *options);
