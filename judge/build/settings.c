/* submission.json. */
#include "judge/build/recipe.h"

#include <limits.h>

#include "validator/support/encoding.h"
#include "validator/support/file.h"
#include "validator/support/path.h"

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
    static const char *const keys[] = {"$schema", "format",    "language", "build",
                                       "run",     "arguments", "protocol", NULL};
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

bool recipe_read_settings(struct recipe *recipe, const struct inventory *files,
                          const struct languages *languages, struct result *result)
{
    enum {
        SIZE_LIMIT = 64 << 10
    };
    const struct item *item = inventory_find(files, SETTINGS_FILE);
    if (!item) {
        warn_of_misnamed(files, result);
        return true;
    }
    if (item->size > SIZE_LIMIT)
        return result_fail(result, VERDICT_CE, "submission.json is over %d KB. It holds only commands.",
                           SIZE_LIMIT >> 10);
    AUTO_STRBUF struct strbuf text = {0};
    struct error error;
    if (!file_read(path_join(files->folder, item->path).text, SIZE_LIMIT, &text, &error))
        return result_fail(result, VERDICT_JE, "The judge could not read %s.", error.message);
    if (encoding_decode_unicode(&text, &error))
        recipe->settings = json_parse(strbuf_text(&text), text.length, &error);
    return (recipe->settings && read_settings(recipe, languages, &error)) ||
           result_fail(result, VERDICT_CE, "submission.json: %s", error.message);
}
