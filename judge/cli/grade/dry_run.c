#include "judge/cli/grade/dry_run.h"

#include "judge/build/program.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/print.h"
#include "validator/support/text.h"

enum {
    DRY_RUN_FORMAT = 1,
    FILES_SHOWN = 12,
};

static const char *text_or_null(const struct strbuf *text)
{
    return text->length ? strbuf_text(text) : NULL;
}

static void add_line(struct strbuf *out, const char *label, const char *text)
{
    strbuf_printf(out, "%-11s", label);
    text_add_clean(out, text, strlen(text));
    strbuf_add_char(out, '\n');
}

static bool print_plan(const struct submission *submission, const struct program_plan *plan,
                       const struct result *result, bool as_json)
{
    const char *project = *submission->root.text ? submission->root.text : "./";
    AUTO_STRING_LIST struct string_list files = {0};
    FOREACH_ITEM (item, &submission->files)
        string_list_add(&files, item->path);
    if (as_json) {
        cJSON *json = cJSON_CreateObject();
        cJSON_AddNumberToObject(json, "format", DRY_RUN_FORMAT);
        json_add_text(json, "project", project);
        string_list_add_json(json, "files", &files);
        json_add_text(json, "language", strbuf_text(&result->language));
        json_add_text(json, "build", text_or_null(&plan->build));
        json_add_text(json, "run", text_or_null(&plan->run));
        json_add_text(json, "arguments", text_or_null(&plan->arguments));
        cJSON_AddBoolToObject(json, "asks_make", plan->asks_make);
        string_list_add_json(json, "warnings", &result->warnings);
        return print_json(json);
    }
    AUTO_STRBUF struct strbuf text = {0}, series = {0};
    string_list_write_series(&series, &files, FILES_SHOWN);
    add_line(&text, "Project:", project);
    add_line(&text, "Files:", strbuf_text(&series));
    add_line(&text, "Language:", strbuf_text(&result->language));
    add_line(&text, "Build:", text_or_null(&plan->build) ?: "(nothing)");
    add_line(&text, "Run:", text_or_null(&plan->run) ?: "(the one executable that the build makes)");
    add_line(&text, "Arguments:", text_or_null(&plan->arguments) ?: "(none)");
    if (plan->asks_make)
        add_line(&text, "", "(or those of the makefile's stats target, if it gives any)");
    for (size_t i = 0; i < result->warnings.count; i++)
        add_line(&text, "Warning:", result->warnings.item[i]);
    return print_text(&text);
}

int dry_run(const struct grading *grading, const char *path, bool json)
{
    struct error error;
    if (program_builtin_name(path)) {
        error_format(&error, "%s is a built-in agent, so --dry-run has no commands to show", path);
        return print_error(&error);
    }
    if (!grading_check_submission(grading->problem, path, &error))
        return print_error(&error);
    AUTO_RESULT struct result result = {0};
    AUTO_SUBMISSION struct submission submission = {0};
    AUTO(program_plan_free) struct program_plan plan = {0};
    const bool planned =
        grading_begin(grading, path, &result) &&
        submission_open(&submission, &(struct submission_source){.path = path}, grading, &result) &&
        program_plan(grading, &submission, &plan, &result);
    print_progress_end();
    if (planned)
        return print_plan(&submission, &plan, &result, json) ? EXIT_ACCEPTED : EXIT_ERROR;
    result_apply_rubric(&result, &grading->problem->rubric);
    return print_result(&result, json);
}
