#include "judge/build/recipe.h"

#include "judge/build/warnings.h"
#include "judge/language/package.h"
#include "validator/support/path.h"

void recipe_free(struct recipe *recipe)
{
    cJSON_Delete(recipe->settings);
    string_list_free(&recipe->sources);
    string_list_free(&recipe->command);
    string_list_free(&recipe->arguments);
}

static bool has_sources(const struct inventory *files, const struct language *language, bool even_as_data)
{
    FOREACH_ITEM (item, files)
        if (item->language == language && (item->content == CONTENT_SOURCE || even_as_data))
            return true;
    return false;
}

/* The first in the list that has sources here, and is compiled or is not. */
static const struct language *first_language(const struct inventory *files, const struct languages *languages,
                                             bool compiled)
{
    for (const struct language *language = languages->item; language < languages->item + languages->count;
         language++)
        if (language_is_compiled(language) == compiled && has_sources(files, language, false))
            return language;
    return NULL;
}

static const struct language *top_build_system(const struct inventory *files,
                                               const struct languages *languages)
{
    for (const struct language *system = languages->item; system < languages->item + languages->count;
         system++)
        for (size_t i = 0; i < system->markers.count; i++)
            if (inventory_find(files, system->markers.item[i]))
                return system;
    return NULL;
}

static const struct item *first_with_main(const struct inventory *files)
{
    FOREACH_ITEM (item, files)
        if (source_has_main(item) && language_is_compiled(item->language))
            return item;
    return NULL;
}

static bool starts_interpreter(const struct recipe *recipe, const struct inventory *files)
{
    for (size_t i = 0; i < recipe->command.count && i < 3; i++) {
        const struct item *item = inventory_find(files, recipe->command.item[i]);
        if (item && item->content == CONTENT_SOURCE && !language_is_compiled(item->language))
            return true;
    }
    return false;
}

/* The optional language that "run" starts, as "node bot.js" does; or NULL. */
static const struct language *language_of_command(const struct recipe *recipe, const struct inventory *files,
                                                  const struct languages *languages)
{
    const char *first = string_list_items(&recipe->command)[0];
    const struct item *item = first ? inventory_find(files, first) : NULL;
    for (const struct language *language = languages->item;
         first && language < languages->item + languages->count; language++)
        if (language->optional && language->run.count &&
            (item ? item->language == language : strcmp(first, language->run.item[0]) == 0))
            return language;
    return NULL;
}

/* Where there are both kinds of source, the scripts are the program only if nothing else can be. */
static bool choose_language(struct recipe *recipe, const struct inventory *files,
                            const struct languages *languages, struct result *result)
{
    const struct language *compiled = first_language(files, languages, true);
    const struct language *scripted = first_language(files, languages, false);
    const struct language *started = language_of_command(recipe, files, languages);
    recipe->language = started ?: compiled ?: scripted;
    if (started || !compiled || !scripted)
        return true;
    const struct item *start = first_with_main(files);
    if (starts_interpreter(recipe, files))
        recipe->language = scripted;
    else if (compiled->main && !start) {
        recipe->language = scripted;
        recipe->other_language = compiled;
    } else if (start && !recipe->build && !recipe->command.count && !top_build_system(files, languages) &&
               inventory_find(files, scripted->entry))
        return result_fail(
            result, VERDICT_CE,
            "It is unclear what to run: both %s and %s start a program. Keep one, or " SETTINGS_ADVICE
            " {\"language\": \"%s\"}",
            start->path, scripted->entry, scripted->name);
    return true;
}

/* A Main.java beside a plot.py is probably the program, but the judge does not guess. */
static void warn_of_unused_entry(const struct recipe *recipe, const struct inventory *files,
                                 struct result *result)
{
    const struct language *chosen = recipe->language;
    if (!chosen || !chosen->entry || recipe->command.count || inventory_find(files, chosen->entry))
        return;
    FOREACH_ITEM (item, files)
        if (item->language && item->language != chosen && item->language->optional && item->language->entry &&
            strcmp(path_name(item->path), item->language->entry) == 0) {
            string_list_printf(
                &result->warnings,
                "%s was not used, because there are %s files too. If it is the program, " SETTINGS_ADVICE
                " {\"language\": \"%s\"}",
                item->path, chosen->name, item->language->name);
            return;
        }
}

bool recipe_build(struct recipe *recipe, const struct inventory *files, const struct languages *languages,
                  struct result *result)
{
    const struct language *named = recipe->language;
    if (named && !recipe->build && !has_sources(files, named, true))
        return result_fail(result, VERDICT_CE,
                           "submission.json names the language %s, but no file ends with %s.", named->name,
                           named->extensions.item[0]);
    if (!named && !choose_language(recipe, files, languages, result))
        return false;
    if (!named)
        warn_of_unused_entry(recipe, files, result);
    const struct language *language = recipe->language;
    const bool compilable =
        first_language(files, languages, true) || (named && named->optional && language_is_compiled(named));
    if (recipe->build) {
        recipe->build = *recipe->build ? recipe->build : NULL;
        recipe->compiles = recipe->build && compilable;
        return true;
    }
    /* Beside scripts alone, a makefile only holds shortcuts, and its first one often starts a long run. */
    if (!recipe->system && (compilable || !language || (language->optional && recipe->command.count)))
        recipe->system = top_build_system(files, languages);
    if (recipe->system) {
        recipe->build = recipe->system->build;
        recipe->compiles = compilable;
        return true;
    }
    if (!language || (!language_is_compiled(language) && recipe->command.count))
        return true;
    recipe->build = language->build;
    recipe->compiles = language_is_compiled(language);
    if (recipe->compiles)
        warn_of_unused_system(files, languages, result);
    return sources_choose(files, language, recipe->start, &recipe->sources, result);
}

static bool start_script(struct recipe *recipe, const struct inventory *built, struct result *result)
{
    if (!recipe->sources.count &&
        !sources_choose(built, recipe->language, recipe->start, &recipe->sources, result))
        return false;
    const struct item *entry = inventory_find(built, recipe->sources.item[0]);
    recipe->entry = entry;
    if (entry && package_add_command(built, entry, &recipe->command))
        return true;
    string_list_add_all(&recipe->command, &recipe->language->run);
    if (recipe->language->start.count)
        string_list_add_all(&recipe->command, &recipe->language->start);
    else
        string_list_add(&recipe->command, recipe->sources.item[0]);
    return true;
}

static bool explain_nothing(const struct inventory *built, const struct languages *languages,
                            struct result *result)
{
    if (!built->count)
        return result_fail(result, VERDICT_CE,
                           "The submission is empty. Hand in the program's sources, and not in a folder that "
                           "the judge leaves out, such as venv or .git.");
    if (built->count == 1 &&
        path_has_extension(built->item->path, (const char *const[]){".txt", ".log", NULL}))
        return result_fail(result, VERDICT_CE,
                           "%s is not a program. Hand in the program's sources, and not its log.",
                           built->item->path);
    FOREACH_ITEM (item, built)
        if (path_has_extension(item->path, (const char *const[]){".ipynb", NULL}))
            return result_fail(result, VERDICT_CE,
                               "%s is a notebook, which the judge cannot run. Export it as a Python script, "
                               "and hand that in as main.py.",
                               item->path);
    AUTO_STRING_LIST struct string_list paths = {0}, wanted = {0};
    AUTO_STRBUF struct strbuf found = {0}, known = {0};
    FOREACH_ITEM (item, built)
        string_list_add(&paths, item->path);
    for (const struct language *language = languages->item; language < languages->item + languages->count;
         language++)
        string_list_printf(&wanted, "%s%s", language->markers.count ? "" : "*",
                           language->markers.count ? language->markers.item[language->markers.count - 1]
                                                   : language->extensions.item[0]);
    string_list_write_series(&found, &paths, 8);
    string_list_write_series(&known, &wanted, LANGUAGE_LIMIT);
    return result_fail(result, VERDICT_CE,
                       "No program was found among %s. The judge looks for %s, or for one archive that holds "
                       "them. For anything else, " SETTINGS_ADVICE
                       " {\"build\": \"COMMAND\", \"run\": \"COMMAND\"}.",
                       strbuf_text(&found), strbuf_text(&known));
}

static bool start_executable(struct recipe *recipe, const struct inventory *built,
                             const struct languages *languages, struct result *result)
{
    FOREACH_ITEM (item, built)
        if (item->content == CONTENT_EXECUTABLE)
            string_list_printf(&recipe->command, "./%s", item->path);
    if (recipe->command.count == 1)
        return true;
    if (recipe->command.count) {
        AUTO_STRBUF struct strbuf found = {0}, first = {0}, settings = {0};
        string_list_write_series(&found, &recipe->command, 8);
        string_list_write_command(
            &first, &(struct string_list){.item = (char *[]){recipe->command.item[0], NULL}, .count = 1});
        sources_write_settings(&settings, "run", strbuf_text(&first));
        return result_fail(
            result, VERDICT_CE,
            "It is unclear what to run: there are several executables, %s. To choose, " SETTINGS_ADVICE " %s",
            strbuf_text(&found), strbuf_text(&settings));
    }
    if (!recipe->build)
        return explain_nothing(built, languages, result);
    return result_fail(
        result, VERDICT_CE,
        "The build succeeded but left no executable in the folder. Make its first target build "
        "the program, or " SETTINGS_ADVICE " {\"build\": \"make program\", \"run\": \"./program\"}.");
}

/* "run" may start as a shell would not take it: "player", "main.py", or "python" where there is python3. */
static bool complete_command(struct recipe *recipe, const struct inventory *built, struct result *result)
{
    const char *first = recipe->command.item[0];
    const struct item *item = inventory_find(built, first);
    if (!item && *first != '/' && strchr(first, '/'))
        return result_fail(
            result, VERDICT_CE,
            "submission.json runs %s, but there is no such file after the build. Check the name. "
            "(Executables that came with sources are removed; \"build\": \"\" keeps them.)",
            first);
    const struct language *named = recipe->language;
    if (!item && !(named && named->run.count && strcmp(first, named->name) == 0))
        return true;
    struct string_list command = {0};
    if (!item || item->content == CONTENT_SOURCE)
        string_list_add_all(&command, item ? &item->language->run : &named->run);
    else if (item->content == CONTENT_SCRIPT && strncmp(strbuf_text(&item->text), "#!", 2) != 0)
        string_list_add(&command, "sh");
    if (item)
        string_list_printf(&command, "./%s", item->path);
    for (size_t i = 1; i < recipe->command.count; i++)
        string_list_add(&command, recipe->command.item[i]);
    string_list_free(&recipe->command);
    recipe->command = command;
    return true;
}

/* A pattern can miss a main(). The build shows it, by making an executable where there is no main.py. */
static bool build_made_program(const struct recipe *recipe, const struct inventory *built)
{
    const struct item *made = NULL;
    FOREACH_ITEM (item, built) {
        if (item->content == CONTENT_EXECUTABLE && made)
            return false;
        made = item->content == CONTENT_EXECUTABLE ? item : made;
    }
    if (!made || !recipe->compiles || !recipe->language)
        return false;
    FOREACH_ITEM (item, built)
        if (source_belongs(item, recipe->language) &&
            strcmp(path_name(item->path), recipe->language->entry) == 0)
            return false;
    return true;
}

bool recipe_command(struct recipe *recipe, const struct inventory *built, const struct languages *languages,
                    struct result *result)
{
    if (recipe->other_language && !recipe->command.count && build_made_program(recipe, built))
        recipe->language = recipe->other_language;
    const bool scripted = recipe->language && !language_is_compiled(recipe->language);
    const bool settled = recipe->command.count ? complete_command(recipe, built, result)
                         : scripted            ? start_script(recipe, built, result)
                                               : start_executable(recipe, built, languages, result);
    return recipe->command.failed ? result_no_memory(result) : settled;
}

bool recipe_foresee_command(struct recipe *recipe, const struct inventory *files,
                            const struct languages *languages, struct result *result)
{
    const bool scripted = recipe->language && !language_is_compiled(recipe->language);
    if (recipe->command.count) {
        const bool may_be_built = recipe->build && !inventory_find(files, recipe->command.item[0]) &&
                                  strchr(recipe->command.item[0], '/');
        return may_be_built || complete_command(recipe, files, result);
    }
    return (recipe->build && !scripted) || recipe_command(recipe, files, languages, result);
}

enum language_class recipe_class(const struct recipe *recipe, const struct inventory *built,
                                 const char **native)
{
    *native = NULL;
    if (!recipe->language || recipe->language->class == CLASS_NATIVE)
        return CLASS_NATIVE;
    FOREACH_ITEM (item, built) {
        /* A script can compile a source while it runs, so one that is shipped counts as well. */
        if (item->content == CONTENT_EXECUTABLE || item->content == CONTENT_OBJECT ||
            (item->content == CONTENT_SOURCE && item->language->class == CLASS_NATIVE)) {
            *native = item->path;
            return CLASS_NATIVE;
        }
    }
    return recipe->language->class;
}
