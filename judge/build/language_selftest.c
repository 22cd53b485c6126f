#include "judge/build/language_selftest.h"

#include <limits.h>

#include "judge/build/program.h"
#include "validator/support/file.h"

static bool write_sample(const struct language *language, struct scratch *scratch, struct error *error)
{
    if (!scratch_open(scratch, error))
        return false;
    for (const cJSON *file = language->sample->child; file; file = file->next) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", scratch->path, file->string);
        if (!file_replace(path, file->valuestring, strlen(file->valuestring), error))
            return false;
    }
    return true;
}

void language_selftest_run(const struct languages *languages, const struct language *language,
                           enum box_tier tier, struct result *result)
{
    struct problem problem = {.kind = kind_default};
    const struct grading grading = {
        .problem = &problem, .languages = languages, .tier = tier, .of_sample = true};
    AUTO(scratch_close) struct scratch scratch = {0};
    struct error error;
    if (!limits_from_json(NULL, problem.limits, &error) || !write_sample(language, &scratch, &error)) {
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
