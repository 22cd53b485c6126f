#include "judge/build/language_selftest.h"

#include "judge/build/program.h"
#include "validator/support/file.h"
#include "validator/support/path.h"

static bool write_sample(const struct language *language, const char *module, struct scratch *scratch,
                         struct error *error)
{
    if (!scratch_open(scratch, error))
        return false;
    if (module) {
        AUTO_STRBUF struct strbuf text = {0};
        language_fill_in(&text, language->module_sample, "{module}", module);
        return file_replace(path_join(scratch->path, language->entry).text, strbuf_text(&text), text.length,
                            error);
    }
    for (const cJSON *file = language->sample->child; file; file = file->next)
        if (!file_replace(path_join(scratch->path, file->string).text, file->valuestring,
                          strlen(file->valuestring), error))
            return false;
    return true;
}

void language_selftest_run(const struct languages *languages, const struct language *language,
                           const char *module, enum box_tier tier, struct result *result)
{
    struct problem problem = {.kind = kind_default};
    const struct grading grading = {
        .problem = &problem, .languages = languages, .tier = tier, .of_sample = true};
    AUTO(scratch_close) struct scratch scratch = {0};
    struct error error;
    if (!limits_from_json(NULL, problem.limits, &error) ||
        !write_sample(language, module, &scratch, &error)) {
        result_set_verdict(result, VERDICT_JE, "The judge could not write the sample: %s.", error.message);
        return;
    }
    AUTO_PROGRAM struct program *program = program_build(&grading, scratch.path, result);
    if (!program)
        return;
    struct box_streams streams = {0};
    struct box_report report;
    AUTO(box_close) struct box *box = program_run(program, NULL, &streams, &report);
    AUTO_FREE char *output = streams.output;
    if (result_take_report(result, &report) && !(output && strcmp(output, "ok\n") == 0))
        result_set_verdict(result, VERDICT_WA, "The sample printed \"%.80s\", not \"ok\".",
                           output ? output : "");
}
