#include "judge/build/requirements_check.h"

#include "judge/build/language_selftest.h"
#include "judge/build/python_package.h"
#include "judge/build/toolchain.h"

static bool takes_native_code(const struct requirements *requirements, const struct languages *languages)
{
    for (const struct language *each = languages->item; each < languages->item + languages->count; each++)
        if (language_is_compiled(each) && requirements_allow(requirements, each->name))
            return true;
    return false;
}

bool requirements_admit(const struct grading *grading, const struct language *language, const char *native,
                        struct result *result)
{
    const struct requirements *requirements = &grading->problem->requirements;
    const bool listed = language && requirements_allow(requirements, language->name);
    if (!requirements->languages.count ||
        (listed && (!native || takes_native_code(requirements, grading->languages))))
        return true;
    result_set_verdict(result, VERDICT_CE, "This problem takes only ");
    requirements_write_languages(&result->message, requirements);
    if (listed)
        strbuf_printf(&result->message, ", and %s is native code. Remove it.", native);
    else if (language)
        strbuf_printf(&result->message, ", and the submission is in %s.", language->name);
    else
        strbuf_add_text(&result->message, ", and the submission has no source in such a language.");
    return false;
}

/* Python's own last line, if it failed on the import. The selftest's message has advice for a student. */
static void write_cause(struct strbuf *out, const struct result *selftest)
{
    const char *text = strbuf_text(&selftest->error_output);
    const char *line = strstr(text, "\nModuleNotFoundError:") ?: strstr(text, "\nImportError:");
    if (line)
        strbuf_printf(out, "%.*s.", (int)strcspn(line + 1, "\n"), line + 1);
    else
        strbuf_add_text(out, strbuf_text(&selftest->message));
}

static bool try_packages(const struct requirements *requirements, const struct languages *languages,
                         const struct language *language, enum box_tier tier, struct error *error)
{
    for (size_t i = 0; i < requirements->packages.count; i++) {
        const char *package = requirements->packages.item[i];
        if (strcmp(requirements->package_languages.item[i], language->name) != 0 ||
            strcmp(package, PYTHON_PACKAGE) == 0) /* the judge brings it along */
            continue;
        AUTO_RESULT struct result selftest = {0};
        language_selftest_run(languages, language, package, tier, &selftest);
        if (selftest.verdict == VERDICT_AC)
            continue;
        AUTO_STRBUF struct strbuf cause = {0};
        write_cause(&cause, &selftest);
        return error_set(error, "this machine cannot import the %s package \"%s\". %s To fix it: %s",
                         language->name, package, strbuf_text(&cause),
                         language_module_fix(language, package));
    }
    return true;
}

bool requirements_try_packages(const struct grading *grading, const struct language *language,
                               struct result *result)
{
    const struct requirements *requirements = &grading->problem->requirements;
    struct error error;
    return grading->requirements_met || !language ||
           !string_list_has(&requirements->package_languages, language->name) ||
           (requirements_check_names(requirements, grading->languages, &error) &&
            try_packages(requirements, grading->languages, language, grading->tier, &error)) ||
           result_fail(result, VERDICT_JE, "The judge is not ready for this problem: %s", error.message);
}

bool requirements_check_names(const struct requirements *requirements, const struct languages *languages,
                              struct error *error)
{
    for (const char *const *name = string_list_items(&requirements->languages); *name; name++) {
        const struct language *language = languages_find(languages, *name, error);
        if (!language)
            return error_prefix(error, "\"languages\"");
        if (language_is_build_system(language))
            return error_set(error, "\"languages\": %s is a build system; name the languages of the sources",
                             *name);
    }
    for (const char *const *name = string_list_items(&requirements->package_languages); *name; name++) {
        const struct language *language = languages_find(languages, *name, error);
        if (!language)
            return error_prefix(error, "\"packages\"");
        if (!language->module_sample)
            return error_set(
                error, "\"packages\": %s has no \"module_sample\", so its packages cannot be tried", *name);
    }
    return true;
}

bool requirements_check_machine(const struct requirements *requirements, const struct languages *languages,
                                enum box_tier tier, struct error *error)
{
    if (!requirements_check_names(requirements, languages, error))
        return false;
    for (const struct language *each = languages->item; each < languages->item + languages->count; each++) {
        const char *tool =
            string_list_has(&requirements->languages, each->name) ? toolchain_missing_tool(each, tier) : NULL;
        if (tool)
            return error_set(error, "this machine lacks \"%.*s\", which %s needs. To fix it: %s",
                             (int)strcspn(tool, " "), tool, each->name, language_fix(each));
        if (!try_packages(requirements, languages, each, tier, error))
            return false;
    }
    return true;
}
