/* submission.json, and the overrides that win over it. */
#include "judge/build/recipe.h"

#include <limits.h>

#include "judge/build/overrides.h"
#include "validator/support/encoding.h"
#include "validator/support/file.h"
#include "validator/support/path.h"

enum {
    SIZE_LIMIT = 64 << 10
};

static const char *const keys[] = {"$schema", "format",    "language", "build",
                                   "run",     "arguments", "protocol", NULL};

/* In "NAME=value python main.py", the language's name stands for its `run`, as it does with no shell. */
static void add_shell_line(struct strbuf *out, const char *line, const struct languages *languages)
{
    const char *word = line;
    while (memchr(word, '=', strcspn(word, " ")) && strcspn(word, " ") < strcspn(word, "\"'\\")) {
        word += strcspn(word, " ");
        word += strspn(word, " ");
    }
    const size_t length = strcspn(word, " ");
    strbuf_add(out, line, word - line);
    for (size_t i = 0; i < languages->count; i++) {
        const struct language *language = &languages->item[i];
        if (language->run.count && strlen(language->name) == length &&
            strncmp(word, language->name, length) == 0) {
            string_list_write_command(out, &language->run);
            word += length;
            break;
        }
    }
    strbuf_add_text(out, word);
}

/* A plain command is started directly, so that a crash is reported as the signal that it was. */
static bool read_run(const cJSON *json, struct recipe *recipe, const struct languages *languages,
                     struct error *error)
{
    const char *line = cJSON_GetStringValue(json_get(json, "run"));
    if (line && (strpbrk(line, "&|;<>$*\n") || memchr(line, '=', strcspn(line, " ")))) {
        AUTO_STRBUF struct strbuf text = {0};
        add_shell_line(&text, line, languages);
        if (text.failed)
            return error_no_memory(error);
        line = strbuf_text(&text);
        int length = (int)strlen(line);
        while (length && strchr(" \t\r\n;", line[length - 1]))
            length--;
        string_list_add(&recipe->command, "sh");
        string_list_add(&recipe->command, "-c");
        string_list_printf(&recipe->command, "%.*s \"$@\"", length, line);
        string_list_add(&recipe->command, "sh");
        return true;
    }
    return string_list_from_json(json, "run", &recipe->command, error) &&
           (recipe->command.count || !json_get(json, "run") || error_set(error, "\"run\": is empty"));
}

static bool read_settings(struct recipe *recipe, const struct languages *languages, struct error *error)
{
    static const char *const protocols[] = {"play", "arena", NULL};
    const cJSON *json = recipe->settings;
    const char *name = NULL;
    if (!json_check_keys(json, keys, error) ||
        (json_get(json, "format") && !json_check_format(json, SUBMISSION_FORMAT, error)) ||
        !json_get_string(json, "language", &name, error) ||
        !json_get_string(json, "build", &recipe->build, error) || !read_run(json, recipe, languages, error) ||
        !json_get_choice(json, "protocol", protocols, &recipe->protocol, error) ||
        !string_list_from_json(json, "arguments", &recipe->arguments, error))
        return false;
    recipe->has_arguments = json_get(json, "arguments");
    if (!name)
        return true;
    const struct language *language = languages_find(languages, name, error);
    if (!language)
        return error_prefix(error, "\"language\"");
    *(language_is_build_system(language) ? &recipe->system : &recipe->language) = language;
    return true;
}

/* Notepad adds ".txt", and Windows and macOS do not tell upper case from lower. */
static void warn_of_misnamed(const struct inventory *files, struct result *result)
{
    FOREACH_ITEM (item, files) {
        if (strncasecmp(path_name(item->path), SETTINGS_FILE, strlen(SETTINGS_FILE)) != 0)
            continue;
        string_list_printf(&result->warnings,
                           "%s was not read: it must be named " SETTINGS_FILE
                           " and lie at the top of the project.",
                           item->path);
        return;
    }
}

bool overrides_check(const cJSON *overrides, const struct languages *languages, struct error *error)
{
    AUTO(recipe_free) struct recipe recipe = {.settings = cJSON_Duplicate(overrides, true)};
    AUTO_STRBUF struct strbuf text = {0};
    overrides_write(&text, overrides);
    if (text.length > SIZE_LIMIT)
        return error_set(error, "it is over the limit of %d KB", SIZE_LIMIT >> 10);
    return read_settings(&recipe, languages, error);
}

cJSON *overrides_read_file(const char *path, const struct languages *languages, struct error *error)
{
    AUTO_JSON cJSON *json = json_read_file(path, JSON_FILE_LIMIT, error);
    if (json && !cJSON_IsObject(json)) {
        error_format(error, "%s must map ids to settings, as in {\"s001\": {\"protocol\": \"arena\"}}", path);
        return NULL;
    }
    for (const cJSON *one = json ? json->child : NULL; one; one = one->next)
        if (!overrides_check(one, languages, error)) {
            error_format_prefix(error, "%s: \"%s\"", path, one->string);
            return NULL;
        }
    return TAKE(json);
}

void overrides_write(struct strbuf *out, const cJSON *overrides)
{
    for (const char *const *key = keys; *key; key++)
        if (json_get(overrides, *key)) {
            strbuf_printf(out, " %s=", *key);
            json_print(out, json_get(overrides, *key));
        }
}

/* Leaves *json NULL if there is no file. */
static bool read_file(cJSON **json, const struct inventory *files, const struct languages *languages,
                      struct result *result)
{
    const struct item *item = inventory_find(files, SETTINGS_FILE);
    if (!item) {
        warn_of_misnamed(files, result);
        return true;
    }
    if (item->size > SIZE_LIMIT)
        return result_fail(result, VERDICT_CE, "submission.json is over %d KB. It holds only commands.",
                           SIZE_LIMIT >> 10);
    AUTO_STRBUF struct strbuf text = {0};
    AUTO(recipe_free) struct recipe own = {0};
    struct error error;
    if (!file_read(path_join(files->folder, item->path).text, SIZE_LIMIT, &text, &error))
        return result_fail(result, VERDICT_JE, "The judge could not read %s.", error.message);
    if (encoding_decode_unicode(&text, &error))
        own.settings = json_parse(strbuf_text(&text), text.length, &error);
    if (!own.settings || !read_settings(&own, languages, &error))
        return result_fail(result, VERDICT_CE, "submission.json: %s", error.message);
    *json = TAKE(own.settings);
    return true;
}

static bool apply_overrides(cJSON **json, const cJSON *overrides)
{
    *json = *json ?: cJSON_CreateObject();
    for (const cJSON *value = overrides->child; value; value = value->next) {
        cJSON_DeleteItemFromObjectCaseSensitive(*json, value->string);
        AUTO_JSON cJSON *copy = cJSON_Duplicate(value, true);
        if (!cJSON_AddItemToObject(*json, value->string, copy))
            return false;
        copy = NULL;
    }
    return true;
}

static bool take_settings(struct recipe *recipe, const struct grading *grading, struct result *result)
{
    if (grading->overrides && grading->overrides->child &&
        !apply_overrides(&recipe->settings, grading->overrides))
        return result_no_memory(result);
    struct error error;
    return !recipe->settings || read_settings(recipe, grading->languages, &error) ||
           result_fail(result, VERDICT_JE, "The overrides cannot be used: %s", error.message);
}

bool recipe_read_settings(struct recipe *recipe, const struct inventory *files, const struct grading *grading,
                          struct result *result)
{
    const bool overridden = grading->overrides && grading->overrides->child;
    if (!read_file(&recipe->settings, files, grading->languages, result)) {
        if (!overridden || result->verdict != VERDICT_CE)
            return false;
        /* Otherwise nobody could grade it without repacking it. */
        string_list_printf(&result->warnings, "The overrides were used in place of a faulty file. %s",
                           strbuf_text(&result->message));
        strbuf_free(&result->message);
        result->verdict = VERDICT_AC;
    }
    return take_settings(recipe, grading, result);
}

static void drop_commands(cJSON *settings, bool driven, const cJSON *overrides, struct result *result)
{
    static const char *const commands[] = {"build", "run", "arguments", "protocol"};
    cJSON_DeleteItemFromObjectCaseSensitive(settings, "language");
    for (size_t i = 0; i < (driven ? COUNT_OF(commands) : 2); i++) {
        if (json_get(settings, commands[i]) && !json_get(overrides, commands[i]))
            string_list_printf(&result->warnings,
                               "\"%s\" in " SETTINGS_FILE
                               " was not used: this problem builds and starts the program itself.",
                               commands[i]);
        cJSON_DeleteItemFromObjectCaseSensitive(settings, commands[i]);
    }
}

bool recipe_replace_settings(struct recipe *recipe, const struct inventory *supplied, bool driven,
                             const struct grading *grading, struct result *result)
{
    cJSON *settings = supplied ? NULL : TAKE(recipe->settings);
    drop_commands(settings, driven, grading->overrides, result);
    recipe_free(recipe);
    *recipe = (struct recipe){.settings = settings};
    AUTO_RESULT struct result reading = {0};
    if (supplied && !read_file(&recipe->settings, supplied, grading->languages, &reading))
        return result_fail(result, VERDICT_JE, "The problem includes a faulty file. %s",
                           strbuf_text(&reading.message));
    return take_settings(recipe, grading, result);
}
