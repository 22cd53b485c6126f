#include "judge/cli/class/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/print.h"
#include "judge/course/lateness.h"
#include "validator/support/text.h"

struct request {
    const char *folder, *rubric, *problem, *languages, *settings[SETTINGS];
    bool apply, json;
};

/*
 * With only lateness given, the class's own rubric stays: an extension must not bring in a half-edited one.
 */
static bool choose_rubric(const struct request *request, struct class *class, struct error *error)
{
    char latest[PATH_MAX + 16];
    snprintf(latest, sizeof latest, "%s/rubric.json", class->problem->folder);
    bool lateness = false;
    for (int setting = 0; setting < SETTINGS; setting++)
        lateness |= request->settings[setting] != NULL;
    return class_read_rubric(class, request->rubric ?: lateness ? NULL : latest, error);
}

static bool check_rubric(const struct class *class, struct error *error)
{
    FOREACH_STUDENT (student, class)
        if (student->result.rubric_failed)
            return error_set(error, "nothing was changed, as the rubric gives %s no grade. %s", student->id,
                             strbuf_text(&student->result.message));
    return true;
}

static bool print_outcome(const struct request *request, const struct class *class)
{
    if (request->json) {
        cJSON *json = class_to_json(class);
        cJSON_DeleteItemFromObject(json, "shared_sources");
        cJSON_AddBoolToObject(json, "applied", request->apply);
        return print_json(json);
    }
    AUTO_STRBUF struct strbuf out = {0};
    const size_t count = write_changes(&out, class);
    strbuf_add_text(&out, count ? "\n" : "");
    write_notes(&out, "Note:", &class->notes);
    strbuf_printf(&out, "%zu of %zu grade%s %s\n", count, class->count, text_plural(class->count),
                  request->apply ? "changed. grades.csv and the pages are up to date."
                                 : "would change. Nothing was written: add --apply to do that.");
    return print_text(&out);
}

static int regrade(const struct request *request)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_CLASS struct class class = {0};
    if (!class_open(request->folder, false, &class, &error))
        return print_error(&error);
    if (class.state == CLASS_GRADING)
        return print_trouble("grade-all has not finished in %s: run it again first", request->folder);
    problem = open_problem(request->problem ?: strbuf_text(&class.problem_folder), &error);
    if (!problem)
        return print_trouble("%s%s", error.message,
                             request->problem ? "" : "\nIf the problem has moved, give --problem.");
    AUTO_LANGUAGES struct languages *languages = languages_load(request->languages, &error);
    if (!languages || !class_set_problem(&class, problem, &error) ||
        !take_settings(&class, request->settings, &error) || !choose_rubric(request, &class, &error))
        return print_error(&error);
    if (!lateness_apply(&class, &error))
        return print_class_error(&error);
    if (!class_check_edits(&class, &error)) {
        if (request->apply)
            return print_error(&error);
        string_list_printf(&class.notes, "--apply would stop: %s", error.message);
    }
    batch_regrade(&class);
    const struct batch batch = {.class = &class, .languages = languages, .regrading = true};
    if (!(request->apply ? check_rubric(&class, &error) && batch_run(&batch, &error)
                         : batch_note_older(&class, &error)))
        return print_error(&error);
    return print_outcome(request, &class) ? EXIT_ACCEPTED : EXIT_TROUBLE;
}

int command_regrade(int argc, char **argv)
{
    struct request request = {0};
    const struct option options[] = {
        {"rubric", "FILE", "the rubric to apply; by default the problem's, as it is now",
         .text = &request.rubric},
        {"apply", NULL, "write the new grades and pages", .flag = &request.apply},
        LATENESS_OPTIONS(request.settings),
        {"problem", "PROBLEM", "where the problem is, if it has moved", .text = &request.problem},
        LANGUAGES_OPTION(&request.languages),
        {"json", NULL, "print the changes as one line of JSON", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        .command = "regrade",
        .synopsis = "DIR [--rubric FILE] [--apply] [OPTIONS]",
        .about =
            "Applies a changed rubric, due time or extension to the results that grade-all kept in DIR. No\n"
            "program is run. It shows whose grade would change, and writes nothing without --apply.",
        .example = "tilejudge regrade project1 --rubric kinder.json\n"
                   "tilejudge regrade project1 --extensions extensions.csv --apply",
        .options = options,
        .min_operands = 1,
        .max_operands = 1,
    };
    AUTO(word_list_free) struct word_list operands = {0};
    int status;
    if (!options_parse(&usage, argc, argv, &operands, &status))
        return status;
    request.folder = operands.words[0];
    return regrade(&request);
}
