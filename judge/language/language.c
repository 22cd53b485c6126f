#include "judge/language/language.h"

#include <limits.h>
#include <stddef.h>
#include <string.h>

#include "validator/support/embed.h"
#include "validator/support/path.h"
#include "validator/support/suggest.h"

EMBED_FILE(builtin_languages, "judge/language/assets/languages.json");

static const struct {
    const char *key;
    size_t offset;
} lists[] = {
    {"extensions", offsetof(struct language, extensions)},
    {"headers", offsetof(struct language, headers)},
    {"markers", offsetof(struct language, markers)},
    {"with", offsetof(struct language, with)},
    {"run", offsetof(struct language, run)},
    {"mounts", offsetof(struct language, mounts)},
    {"path", offsetof(struct language, path)},
    {"environment", offsetof(struct language, environment)},
    {"tools", offsetof(struct language, tools)},
    {"helpers", offsetof(struct language, helpers)},
    {"start", offsetof(struct language, start)},
    {"modules", offsetof(struct language, modules)},
};

static struct string_list *list_of(struct language *language, size_t index)
{
    return (void *)((char *)language + lists[index].offset);
}

static void free_pattern(regex_t **pattern)
{
    if (*pattern)
        regfree(*pattern);
    free(TAKE(*pattern));
}

static void free_language(struct language *language)
{
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        string_list_free(list_of(language, i));
    free_pattern(&language->main);
    free_pattern(&language->imports);
    *language = (struct language){0};
}

static bool read_pattern(const cJSON *json, const char *key, regex_t **pattern, struct error *error)
{
    const char *text = NULL;
    if (!json_get_string(json, key, &text, error))
        return false;
    if (!text)
        return true;
    free_pattern(pattern);
    AUTO_FREE regex_t *compiled = malloc(sizeof *compiled);
    if (!compiled)
        return error_no_memory(error);
    const int failure = regcomp(compiled, text, REG_EXTENDED);
    if (failure) {
        char cause[128];
        regerror(failure, compiled, cause, sizeof cause);
        return error_set(error, "\"%s\": not a regular expression: %s", key, cause);
    }
    *pattern = TAKE(compiled);
    return true;
}

static bool check_each(const struct string_list *words, const char *key, char first, const char *what,
                       struct error *error)
{
    for (size_t i = 0; i < words->count; i++)
        if (words->item[i][0] != first)
            return error_set(error, "\"%s\": \"%.200s\" must be %s", key, words->item[i], what);
    return true;
}

static bool check_language(const struct language *language, struct error *error)
{
    if (!language->extensions.count == !language->markers.count)
        return error_set(error, "needs \"extensions\", for a language, or \"markers\", for a build system");
    if (!language->build && !language->run.count)
        return error_set(error, "needs \"build\" or \"run\"");
    if (language->run.count && !language->entry)
        return error_set(error, "\"run\" needs \"entry\", the usual name of the file to start");
    if (language->start.count && !language->run.count)
        return error_set(error, "\"start\" needs \"run\", the command that it is added to");
    if (language->modules.count && !(language->module_sample && language->entry))
        return error_set(error,
                         "\"modules\" needs \"entry\" and \"module_sample\", a program that imports one");
    for (size_t i = 0; i < language->environment.count; i++)
        if (!strchr(language->environment.item[i], '='))
            return error_set(error, "\"environment\": \"%.80s\" must be NAME=value",
                             language->environment.item[i]);
    for (const cJSON *file = language->sample ? language->sample->child : NULL; file; file = file->next)
        if (!cJSON_IsString(file) || !file->string || strchr(file->string, '/'))
            return error_set(error, "\"sample\": must be an object from plain file names to their text");
    return check_each(&language->extensions, "extensions", '.', "an extension with its dot", error) &&
           check_each(&language->mounts, "mounts", '/', "an absolute path", error) &&
           check_each(&language->path, "path", '/', "an absolute path", error);
}

/* Only the keys that are there change. */
static bool read_language(const cJSON *json, struct language *language, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (json_get(json, lists[i].key))
            string_list_free(list_of(language, i));
        if (!string_list_from_json(json, lists[i].key, list_of(language, i), error))
            return false;
    }
    if (json_get(json, "sample"))
        language->sample = json_get(json, "sample");
    int class = language->class;
    if (!json_get_choice(json, "class", language_class_names, &class, error))
        return false;
    language->class = class;
    return json_get_string(json, "entry", &language->entry, error) &&
           json_get_string(json, "build", &language->build, error) &&
           json_get_bool(json, "optional", &language->optional, error) &&
           json_get_string(json, "module_sample", &language->module_sample, error) &&
           json_get_string(json, "fix", &language->fix, error) &&
           read_pattern(json, "main", &language->main, error) &&
           read_pattern(json, "imports", &language->imports, error) && check_language(language, error);
}

static bool read_entry(const cJSON *json, struct languages *languages, struct error *error)
{
    static const char *const keys[] = {
        "name",    "class",   "extensions", "headers", "markers", "with",          "entry",  "main",
        "imports", "build",   "run",        "mounts",  "path",    "environment",   "sample", "fix",
        "tools",   "helpers", "optional",   "start",   "modules", "module_sample", NULL};
    const char *name = "";
    if (!json_check_keys(json, keys, error) || !json_require(json, "name", error) ||
        !json_get_string(json, "name", &name, error))
        return false;
    size_t index = 0;
    while (index < languages->count && strcmp(languages->item[index].name, name) != 0)
        index++;
    if (index == LANGUAGE_LIMIT)
        return error_set(error, "there can be at most %d languages", LANGUAGE_LIMIT);
    languages->count += index == languages->count;
    if (languages->item[index].optional && json_get(json, "extensions"))
        free_language(&languages->item[index]);
    languages->item[index].name = name;
    return read_language(json, &languages->item[index], error);
}

/* Takes over `json`. */
static bool read_document(cJSON *json, struct languages *languages, struct error *error)
{
    if (!cJSON_AddItemToArray(languages->documents, json)) {
        cJSON_Delete(json);
        return error_no_memory(error);
    }
    if (!json_check_keys(json, (const char *const[]){"$schema", "format", "languages", NULL}, error) ||
        !json_check_format(json, LANGUAGES_FORMAT, error))
        return false;
    const cJSON *list = json_get(json, "languages");
    if (!cJSON_IsArray(list))
        return error_set(error, "\"languages\": must be a list, in [ ]");
    int number = 1;
    for (const cJSON *entry = list->child; entry; entry = entry->next, number++)
        if (!read_entry(entry, languages, error))
            return error_prefix(error, "\"languages\": item %d", number);
    for (size_t i = 0; i < languages->count; i++)
        for (const char *const *name = string_list_items(&languages->item[i].with); *name; name++)
            if (!languages_find(languages, *name, error))
                return error_prefix(error, "\"%.80s\": \"with\"", languages->item[i].name);
    return true;
}

static const char *machine_file(char room[PATH_MAX])
{
    const char *chosen = getenv("TILEJUDGE_LANGUAGES"), *config = getenv("XDG_CONFIG_HOME"),
               *home = getenv("HOME");
    if (chosen)
        return *chosen ? chosen : NULL;
    if (config && *config)
        snprintf(room, PATH_MAX, "%s/tilejudge/languages.json", config);
    else
        snprintf(room, PATH_MAX, "%s/.config/tilejudge/languages.json", home ? home : "");
    const char *file = access(room, F_OK) == 0 ? room : "/etc/tilejudge/languages.json";
    return access(file, F_OK) == 0 ? file : NULL;
}

static bool read_all(const char *file, struct languages *languages, struct error *error)
{
    languages->documents = cJSON_CreateArray();
    if (!read_document(json_parse(builtin_languages, builtin_languages_end - builtin_languages, error),
                       languages, error))
        return false;
    if (!file)
        return true;
    languages->file = strdup(file);
    cJSON *json = json_read_file(file, JSON_FILE_LIMIT, error);
    return json && (read_document(json, languages, error) || error_prefix(error, "%s", file));
}

struct languages *languages_load(const char *file, struct error *error)
{
    char room[PATH_MAX];
    AUTO_LANGUAGES struct languages *languages = calloc(1, sizeof *languages);
    const bool loaded =
        languages ? read_all(file ? file : machine_file(room), languages, error) : error_no_memory(error);
    return loaded ? TAKE(languages) : NULL;
}

void languages_cleanup(struct languages **languages)
{
    struct languages *all = *languages;
    if (!all)
        return;
    for (struct language *language = all->item; language < all->item + all->count; language++)
        free_language(language);
    cJSON_Delete(all->documents);
    free(all->file);
    free(TAKE(*languages));
}

const struct language *languages_find(const struct languages *languages, const char *name,
                                      struct error *error)
{
    const char *names[LANGUAGE_LIMIT + 1] = {0};
    for (size_t i = 0; i < languages->count; i++)
        names[i] = languages->item[i].name;
    const int found = suggest_find(name, names);
    if (found < 0)
        suggest_error(error, "language", name, names);
    return found < 0 ? NULL : &languages->item[found];
}

const struct language *languages_of_file(const struct languages *languages, const char *path)
{
    const struct language *found = NULL;
    for (const struct language *language = languages->item; language < languages->item + languages->count;
         language++)
        if ((!found || (found->optional && !language->optional)) &&
            (string_list_has(&language->markers, path_name(path)) ||
             path_has_extension(path, string_list_items(&language->extensions))))
            found = language;
    return found;
}

const char *language_fix(const struct language *language)
{
    return language->fix ?: "check the language's \"build\", \"mounts\" and \"path\" in the languages file";
}

const char *language_module_fix(const struct language *language, const char *module)
{
    return language->fix && strstr(language->fix, module) && !language->path.count
               ? language->fix
               : "install that module under /usr, or in the language's \"mounts\"";
}

void language_fill_in(struct strbuf *out, const char *text, const char *placeholder, const char *value)
{
    for (const char *found; (found = strstr(text, placeholder)); text = found + strlen(placeholder))
        strbuf_printf(out, "%.*s%s", (int)(found - text), text, value);
    strbuf_add_text(out, text);
}
