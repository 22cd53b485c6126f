#include "judge/build/relink.h"

#include "judge/submission/normalize.h"

static void warn_of_left_out(const struct recipe *recipe, const struct inventory *files,
                             struct result *result)
{
    AUTO_STRING_LIST struct string_list paths = {0};
    AUTO_STRBUF struct strbuf list = {0};
    FOREACH_ITEM (item, files)
        if (source_belongs(item, recipe->language) && !string_list_has(&recipe->sources, item->path))
            string_list_add(&paths, item->path);
    string_list_write_series(&list, &paths, 8);
    if (paths.count)
        string_list_printf(
            &result->warnings,
            "The build left out %s, as it does a source with a second main() or one that another "
            "includes. To choose the sources, add a makefile.",
            strbuf_text(&list));
}

static bool try_again(const struct program *program, const struct recipe *recipe, const char *source,
                      const char *destination, struct result *result)
{
    AUTO_RESULT struct result second = {0};
    if (!build_run(program, recipe, source, destination, &second)) {
        if (second.verdict == VERDICT_JE)
            result_set_verdict(result, VERDICT_JE, "%s", strbuf_text(&second.message));
        return false;
    }
    result->verdict = VERDICT_AC;
    strbuf_free(&result->message);
    strbuf_free(&result->details);
    strbuf_free(&result->build_output);
    strbuf_add_text(&result->build_output, strbuf_text(&second.build_output));
    return true;
}

bool relink(const struct program *program, const struct recipe *recipe, struct inventory *files,
            const struct languages *languages, const char *destination, struct result *result)
{
    if (result->verdict != VERDICT_CE || !recipe->compiles ||
        !strstr(strbuf_text(&result->build_output), "ld returned"))
        return false;
    if (!recipe->sources.count) {
        const size_t count = files->count;
        struct error error;
        if (!tidy_libraries(files, languages, &error))
            return result_fail(result, VERDICT_JE, "The judge could not prepare a second build: %s.",
                               error.message);
        return files->count < count && try_again(program, recipe, files->folder, destination, result);
    }
    if (recipe->language->entry)
        return false;
    struct recipe wide = {.language = recipe->language, .build = recipe->build};
    const bool built = sources_choose_wide(files, recipe->language, &wide.sources) &&
                       wide.sources.count > recipe->sources.count &&
                       try_again(program, &wide, files->folder, destination, result);
    recipe_free(&wide);
    if (!built)
        warn_of_left_out(recipe, files, result);
    return built;
}
