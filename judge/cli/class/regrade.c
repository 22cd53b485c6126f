#include "judge/cli/class/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/print.h"
#include "judge/course/problem_version.h"
#include "judge/tournament/standings_files.h"
#include "validator/support/text.h"

struct request {
    const char *folder, *rubric, *problem, *languages, *settings[SETTINGS];
    bool apply, json;
};

/*
 * With only tables or times given, the folder's rubric and speed limit stay: an extension must not bring in a
 * problem that is still being edited.
 */
static bool choose_rubric(const struct request *request, struct class *class, struct error *error)
{
    bool only_tables = false;
    for (int setting = 0; setting < SETTINGS; setting++)
        only_tables |= request->settings[setting] && !request->rubric;
    return result_folder_read_rubric(&class->folder, request->rubric,
                                     only_tables ? RUBRIC_IN_FORCE : RUBRIC_LATEST, error) &&
           (only_tables || class_take_speed_limit(class, error));
}

static bool check_edits(const struct result_folder *folder, struct error *error)
{
    return result_folder_check_edits(folder, error) &&
           (folder->kind != FOLDER_TOURNAMENT || standings_files_check(folder, error));
}

static bool check_rubric(const struct class *class, struct error *error)
{
    FOREACH_STUDENT (student, class)
        if (student->result.rubric_failed)
            return error_set(error, "nothing was changed, because the rubric gives %s no grade. %s",
                             student->id, strbuf_text(&student->result.message));
    return true;
}

static bool apply(struct class *class, const struct languages *languages, struct error *error)
{
    return check_rubric(class, error) &&
           class_grade(&(struct class_grading){.class = class, .languages = languages, .regrading = true},
                       error) &&
           (class->folder.kind != FOLDER_TOURNAMENT || standings_files_regrade(class, error)) &&
           result_folder_save(&class->folder, FOLDER_COMPLETE, error);
}

static bool preview(struct class *class, struct error *error)
{
    struct problem_hashes hashes;
    if (!problem_hashes_read(class->folder.problem, &hashes, error))
        return false;
    class_note_older_version(class, &hashes);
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
    write_notes(&out, "Note:", &class->folder.notes);
    strbuf_printf(&out, "%zu of %zu grade%s %s\n", count, class->students.count,
                  text_plural(class->students.count),
                  request->apply ? "changed. grades.csv and the pages are up to date."
                                 : "would change. Nothing was written: add --apply to do that.");
    return print_text(&out);
}

static int regrade(const struct request *request)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_CLASS struct class class = {0};
    if (!class_open(request->folder, &class, &error) ||
        !result_folder_check_state(&class.folder, FOLDER_REGRADING, &error))
        return print_error(&error);
    const struct strbuf *stored =
        class.folder.problem_path.length ? &class.folder.problem_path : &class.folder.problem_name;
    problem = open_problem(request->problem ?: strbuf_text(stored), &error);
    if (!problem)
        return print_failure("%s%s", error.message,
                             request->problem ? "" : "\nIf the problem has moved, give --problem.");
    AUTO_LANGUAGES struct languages *languages = languages_load(request->languages, &error);
    if (!languages || !result_folder_set_problem(&class.folder, problem, &error) ||
        !take_settings(&class, request->settings, &error) || !choose_rubric(request, &class, &error))
        return print_error(&error);
    class.regrading = true;
    if (!read_class_tables(&class, &error))
        return print_class_error(&error);
    if (!check_edits(&class.folder, &error)) {
        if (request->apply)
            return print_error(&error);
        string_list_printf(&class.folder.notes, "--apply would stop: %s", error.message);
    }
    if (!class_regrade(&class, &error) ||
        !(request->apply ? apply(&class, languages, &error) : preview(&class, &error)))
        return print_error(&error);
    return print_outcome(request, &class) ? EXIT_ACCEPTED : EXIT_ERROR;
}

int command_regrade(int argc, char **argv)
{
    struct request request = {0};
    const struct option options[] = {
        {"rubric", "FILE", "the rubric to apply; by default the problem's, as it is now",
         .text = &request.rubric},
        {"apply", NULL, "write the new grades and pages", .flag = &request.apply},
        TABLE_OPTIONS(request.settings),
        {"problem", "PROBLEM", "where the problem is, if it has moved", .text = &request.problem},
        LANGUAGES_OPTION(&request.languages),
        {"json", NULL, "print the changes as one line of JSON", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        .command = "regrade",
        .synopsis = "DIR [--rubric FILE] [--apply] [OPTIONS]",
        .about = "Applies a changed rubric, speed limit, due time, extension or mark to the results that "
                 "grade-all or\n"
                 "tournament kept in DIR. No program is run. It shows whose grade would change, and writes "
                 "nothing\n"
                 "without --apply.",
        .example = "tilejudge regrade project1 --rubric kinder.json\n"
                   "tilejudge regrade project1 --extensions extensions.csv --apply",
        .options = options,
        .min_operands = 1,
        .max_operands = 1,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    request.folder = operands.words[0];
    return regrade(&request);
}
