/* tilejudge_validate_memory, tilejudge_validate_fd and their options. */
#include "validator/library/library.h"
#include "validator/validate/report.h"

static bool read_rules(const cJSON *json, struct library_options *options, struct error *error)
{
    if (!json || cJSON_IsNull(json))
        return true;
    options->validate.rules = options->rules =
        cJSON_IsString(json) ? library_load_rules(json->valuestring, error) : rules_from_json(json, error);
    return options->rules || error_prefix(error, "\"rules\"");
}

static bool read_fields(const cJSON *json, struct log_fields *fields, struct error *error)
{
    bool read = !json || json_check_keys(json, log_field_names, error);
    for (int field = 0; json && read && field < LOG_FIELDS; field++)
        read = json_get_string(json, log_field_names[field], &fields->path[field], error);
    return read || error_prefix(error, "\"fields\"");
}

bool library_options_read(const char *text, struct library_options *options, struct error *error)
{
    static const char *const keys[] = {"rules", "partial", "no_audit", "no_reward_check", "threads", "fields",
                                       "file",  "text",    NULL};
    *options = (struct library_options){.file = "-"};
    if (!text)
        return true;
    struct validate_options *validate = &options->validate;
    const cJSON *json = options->json = json_parse(text, strlen(text), error);
    return json && json_check_keys(json, keys, error) &&
           read_rules(json_get(json, "rules"), options, error) &&
           read_fields(json_get(json, "fields"), &validate->fields, error) &&
           json_get_bool(json, "partial", &validate->partial, error) &&
           json_get_bool(json, "no_audit", &validate->no_audit, error) &&
           json_get_bool(json, "no_reward_check", &validate->no_reward_check, error) &&
           json_get_int(json, "threads", 1, THREAD_LIMIT, &validate->threads, error) &&
           json_get_string(json, "file", &options->file, error) &&
           json_get_bool(json, "text", &options->text, error);
}

void library_options_free(struct library_options *options)
{
    free(TAKE(options->rules));
    cJSON_Delete(TAKE(options->json));
}

static char *validate(struct log_input input, const char *options_text, struct tilejudge_error *out)
{
    struct error error;
    AUTO(library_options_free) struct library_options options = {0};
    if (!library_options_read(options_text, &options, &error))
        return library_fail(out, TILEJUDGE_BAD_ARGUMENT, "options: %s", error.message);
    AUTO(validation_free) struct validation validation = {0};
    if (!validate_input(input, &options.validate, &validation, &error))
        return library_fail(out, validation.failure == VALIDATE_SYSTEM ? TILEJUDGE_SYSTEM : TILEJUDGE_BAD_LOG,
                            "%s", error.message);
    AUTO_JSON cJSON *report = validation_to_json(&validation, options.file);
    AUTO_STRBUF struct strbuf text = {0};
    if (options.text) {
        validation_write(&text, &validation, options.file, false);
        json_add_text(report, "text", strbuf_text(&text));
    }
    return library_print(text.failed ? NULL : report, out);
}

char *tilejudge_validate_memory(const void *log, size_t size, const char *options,
                                struct tilejudge_error *error)
{
    return validate((struct log_input){.bytes = size ? log : "", .size = size, .fd = -1}, options, error);
}

char *tilejudge_validate_fd(int fd, const char *options, struct tilejudge_error *error)
{
    return validate((struct log_input){.fd = fd}, options, error);
}
