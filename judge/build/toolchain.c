#include "judge/build/toolchain.h"

#include <sys/statvfs.h>

#include "judge/build/language_selftest.h"
#include "judge/build/python_package.h"
#include "judge/build/recipe.h"
#include "validator/support/path.h"
#include "validator/support/temporary.h"

/* With less room than this, a build or a log may not have fitted. */
enum {
    LEAST_FREE_MB = 16,
    LEAST_FREE_FILES = 100,
};

/* An item of `tools` is a program's name, and then its other names, with spaces between. */
#define FOREACH_NAME(name, tool)                                                                             \
    for (const char *(name) = (tool); *(name); (name) += strcspn(name, " "), (name) += strspn(name, " "))

static struct path first_name(const char *names)
{
    return path_printf("%.*s", (int)strcspn(names, " "), names);
}

/* ---- What a submission needs ---- */

/* Whether the name stands where a shell or make takes a command: "make all", "a && make" or "CXX = g++". */
static bool calls(const char *text, const char *name)
{
    for (const char *at = text; *name && (at = strstr(at, name)); at++) {
        const char *before = at;
        while (before > text && strchr(" \t@", before[-1]))
            before--;
        const bool after_exec = before - text >= 4 && strncmp(before - 4, "exec", 4) == 0;
        if ((before == text || after_exec || strchr("\n;&|(=/", before[-1])) &&
            strchr(" \t\r\n;&|)", at[strlen(name)]))
            return true;
    }
    return false;
}

static void note_calls(struct toolchain_needs *needs, const char *text)
{
    for (size_t i = 0; i < needs->languages->count; i++)
        for (const char *const *tool = string_list_items(&needs->languages->item[i].tools); *tool; tool++)
            FOREACH_NAME (name, *tool)
                if (!string_list_has(&needs->called, *tool) && calls(text, first_name(name).text))
                    string_list_add(&needs->called, *tool);
}

bool toolchain_note_build(struct toolchain_needs *needs, const struct recipe *recipe,
                          const struct inventory *files)
{
    toolchain_needs_free(needs);
    if (!needs->languages)
        return true;
    needs->language = recipe->language;
    needs->system = recipe->system;
    needs->compiles = recipe->language && (recipe->compiles || recipe->build == recipe->language->build);
    note_calls(needs, recipe->build);
    FOREACH_ITEM (item, files)
        if (item->content == CONTENT_BUILD_FILE || item->content == CONTENT_SCRIPT)
            note_calls(needs, strbuf_text(&item->text));
    return !needs->called.failed;
}

static void note_modules(struct toolchain_needs *needs, const struct recipe *recipe,
                         const struct inventory *built)
{
    const struct language *language = recipe->language;
    AUTO_STRING_LIST struct string_list imports = {0};
    FOREACH_ITEM (item, built)
        if (source_belongs(item, language) &&
            (!recipe->entry || string_list_has(&recipe->sources, item->path)))
            imports_add(&imports, item, language);
    string_list_sort(&imports);
    for (const char *const *module = string_list_items(&language->modules); *module; module++)
        if (imports_have(&imports, *module, strcspn(*module, "./")) ||
            (strcmp(*module, "numpy") == 0 && imports_have(&imports, PYTHON_PACKAGE, strlen(PYTHON_PACKAGE))))
            string_list_add(&needs->modules, *module);
    needs->modules.failed |= imports.failed;
}

bool toolchain_note_run(struct toolchain_needs *needs, const struct recipe *recipe,
                        const struct inventory *built)
{
    toolchain_needs_free(needs);
    if (!needs->languages)
        return true;
    needs->language = recipe->language;
    for (const char *const *word = string_list_items(&recipe->command); *word; word++) {
        const struct item *item = inventory_find(built, *word);
        note_calls(needs, item && item->content == CONTENT_SCRIPT ? strbuf_text(&item->text) : *word);
    }
    if (recipe->language && recipe->language->modules.count)
        note_modules(needs, recipe, built);
    return !needs->called.failed && !needs->modules.failed;
}

void toolchain_needs_free(struct toolchain_needs *needs)
{
    string_list_free(&needs->called);
    string_list_free(&needs->modules);
    *needs = (struct toolchain_needs){.languages = needs->languages, .tier = needs->tier};
}

/* ---- What the machine has ---- */

void toolchain_add_path(struct string_list *environment, const struct language *const *used)
{
    AUTO_STRBUF struct strbuf path = {0};
    for (; *used; used++)
        for (const char *const *folder = string_list_items(&(*used)->path); *folder; folder++)
            strbuf_printf(&path, "%s:", *folder);
    if (path.length)
        string_list_printf(environment, "PATH=%s/usr/local/bin:/usr/bin:/bin", path.data);
    environment->failed |= path.failed;
}

static bool is_absent(const struct language *language, const char *tool, enum box_tier tier)
{
    AUTO_STRING_LIST struct string_list environment = {0};
    string_list_add_all(&environment, &language->environment);
    toolchain_add_path(&environment, (const struct language *const[]){language, NULL});
    const struct path name = first_name(tool);
    const struct box_spec spec = {.argv =
                                      (const char *const[]){"sh", "-c", "command -v \"$0\"", name.text, NULL},
                                  .mounts = string_list_items(&language->mounts),
                                  .environment = string_list_items(&environment),
                                  .tier = tier};
    struct box_report report;
    AUTO(box_close) struct box *box = box_run(&spec, NULL, &report);
    return report.verdict == BOX_RTE;
}

const char *toolchain_missing_tool(const struct language *language, enum box_tier tier)
{
    for (const char *const *tool = string_list_items(&language->tools); *tool; tool++)
        if (is_absent(language, *tool, tier))
            return *tool;
    return NULL;
}

/* `module` is NULL for the language's own sample. */
static bool sample_fails(const struct toolchain_needs *needs, const struct language *language,
                         const char *module)
{
    AUTO_RESULT struct result selftest = {0};
    if (module || language->sample)
        language_selftest_run(needs->languages, language, module, needs->tier, &selftest);
    return selftest.verdict != VERDICT_AC;
}

bool toolchain_sample_passes(const struct toolchain_needs *needs, const struct language *language)
{
    return needs->languages && language->sample && !sample_fails(needs, language, NULL);
}

/* ---- Whose fault it is ---- */

/* A makefile can call a tool in a rule that was not run. Such a tool has left no trace. */
static bool left_trace(const struct result *result, const char *tool)
{
    const struct strbuf *texts[] = {&result->message, &result->details, &result->build_output,
                                    &result->error_output};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        FOREACH_NAME (name, tool)
            if (strstr(strbuf_text(texts[i]), first_name(name).text))
                return true;
    return false;
}

static bool blame_tools(const struct toolchain_needs *needs, const struct language *language,
                        struct result *result)
{
    const bool used = language == needs->system || (needs->compiles && language == needs->language);
    for (const char *const *tool = string_list_items(&language->tools); *tool; tool++) {
        const bool needed = used || (string_list_has(&needs->called, *tool) && left_trace(result, *tool));
        if (needed && is_absent(language, *tool, needs->tier) && sample_fails(needs, language, NULL)) {
            result_set_verdict(result, VERDICT_JE, "The judge lacks \"%s\". To fix it: %s",
                               first_name(*tool).text, language_fix(language));
            return true;
        }
    }
    return false;
}

/* Only a box with namespaces has a file system of its own. Any other writes to the judge's disk. */
static bool ran_on_full_disk(const struct result *result)
{
    struct statvfs disk;
    return result->tier.length && strcmp(result->tier.data, box_tier_name(BOX_TIER_NAMESPACES)) != 0 &&
           statvfs(temporary_folder(), &disk) == 0 &&
           ((disk.f_blocks && (uint64_t)disk.f_bavail * disk.f_frsize < LEAST_FREE_MB * BOX_MB) ||
            (disk.f_files && disk.f_favail < LEAST_FREE_FILES));
}

void toolchain_take_blame(const struct toolchain_needs *needs, struct result *result)
{
    const bool stopped = result->verdict == VERDICT_CE || result->verdict == VERDICT_RTE;
    if ((stopped || result->verdict == VERDICT_WA) && ran_on_full_disk(result)) {
        result_set_verdict(
            result, VERDICT_JE,
            "The judge's disk is full, which may be why the submission failed. Make room in %s, "
            "or set TMPDIR to another place.",
            temporary_folder());
        return;
    }
    if (!needs->languages || !stopped)
        return;
    for (size_t i = 0; i < needs->languages->count; i++)
        if (blame_tools(needs, &needs->languages->item[i], result))
            return;
    const struct language *language = needs->language;
    for (const char *const *module = string_list_items(&needs->modules); *module; module++)
        if (sample_fails(needs, language, *module)) {
            result_set_verdict(result, VERDICT_JE, "The judge cannot import \"%s\". To fix it: %s", *module,
                               language_module_fix(language, *module));
            return;
        }
    /* Nobody had to set up an optional language, so its tools may be there and yet not work. */
    if (language && language->optional && !toolchain_missing_tool(language, needs->tier) &&
        sample_fails(needs, language, NULL))
        result_set_verdict(result, VERDICT_JE,
                           "The judge cannot run any %s program. \"tilejudge doctor\" says why.",
                           language->name);
}
